/* Recording commands, submitting them and timing them. */
#include "gpu/state.h"

#include "base/alloc.h"

#include <assert.h>
#include <string.h>

static void append(struct gpu *gpu, const struct gpu_command *command)
{
    if (gpu->failure)
        return;
    if (gpu->command_count == gpu->command_capacity) {
        gpu->command_capacity = 2 * gpu->command_capacity + 16;
        gpu->commands = alloc_resize(gpu->commands, gpu->command_capacity, sizeof *command);
    }
    gpu->commands[gpu->command_count++] = *command;
}

void gpu_discard_commands(struct gpu *gpu)
{
    gpu->command_count = 0;
    gpu->transfer_words = 0;
}

static struct gpu_command on_range(enum gpu_command_kind kind, const struct gpu_buffer *buffer,
                                   size_t first, size_t words)
{
    assert(words > 0 && first + words <= buffer->words);
    return (struct gpu_command){.kind = kind,
                                .buffers = {buffer->handle},
                                .first = (uint32_t)first,
                                .words = (uint32_t)words};
}

/* Gives the command transfer words of its own, and returns them. */
static uint32_t *reserve_transfer(struct gpu *gpu, struct gpu_command *command)
{
    assert(command->words <= GPU_MAX_TRANSFER_WORDS - gpu->transfer_words);
    command->transfer_first = gpu->transfer_words;
    gpu->transfer_words += command->words;
    return gpu->device.transfer + command->transfer_first;
}

static void set_to_sentinel(uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = GPU_SENTINEL;
}

void gpu_fill(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
              uint32_t value)
{
    struct gpu_command command = on_range(GPU_FILL, buffer, first, words);
    command.value = value;
    append(gpu, &command);
}

void gpu_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
               const void *data)
{
    struct gpu_command command = on_range(GPU_WRITE, buffer, first, words);
    if (gpu->failure)
        return;
    memcpy(reserve_transfer(gpu, &command), data, words * sizeof(uint32_t));
    append(gpu, &command);
}

const void *gpu_read(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words)
{
    struct gpu_command command = on_range(GPU_READ, buffer, first, words);
    uint32_t *result = reserve_transfer(gpu, &command);
    /* What an earlier submission left here must not pass for the result of one that was dropped. */
    set_to_sentinel(result, words);
    append(gpu, &command);
    return result;
}

static void append_dispatch(struct gpu *gpu, enum gpu_command_kind kind,
                            const struct gpu_dispatch *dispatch)
{
    struct gpu_command command = {
        .kind = kind,
        .kernel = gpu_kernel_handle(gpu, dispatch->kernel),
        .push_bytes = (uint32_t)dispatch->push_bytes,
    };
    if (gpu->failure)
        return;
    for (int i = 0; i < GPU_MAX_BINDINGS; i++)
        command.buffers[i] = dispatch->buffers[i] ? dispatch->buffers[i]->handle : NULL;
    command.indirect = dispatch->indirect ? dispatch->indirect->handle : NULL;
    for (int axis = 0; axis < 3; axis++) {
        command.workgroups[axis] = MAXIMUM(dispatch->workgroups[axis], 1);
        assert(command.workgroups[axis] <= gpu->adapter->advertised.max_workgroups[axis]);
    }
    assert(dispatch->push_bytes <= GPU_MAX_PUSH_BYTES);
    if (dispatch->push_bytes)
        memcpy(command.push, dispatch->push, dispatch->push_bytes);
    append(gpu, &command);
}

void gpu_dispatch(struct gpu *gpu, const struct gpu_dispatch *dispatch)
{
    append_dispatch(gpu, GPU_DISPATCH, dispatch);
}

void gpu_compete(struct gpu *gpu, const struct gpu_dispatch *dispatch)
{
    assert(gpu->device.features.second_queue);
    append_dispatch(gpu, GPU_COMPETE, dispatch);
}

/* Asks for timestamps around the dispatches, and tells whether there will be any. */
static bool mark_timed_span(struct gpu *gpu)
{
    if (!gpu->device.features.timestamp_bits)
        return false;
    struct gpu_command *last = NULL;
    for (uint32_t i = 0; i < gpu->command_count; i++) {
        if (gpu->commands[i].kind != GPU_DISPATCH)
            continue;
        gpu->commands[i].starts_timing = !last;
        last = &gpu->commands[i];
    }
    if (last)
        last->ends_timing = true;
    return last != NULL;
}

static void take_ticks(struct gpu *gpu, const struct gpu_ticks *ticks, struct gpu_time *time)
{
    const uint64_t valid = UINT64_MAX >> (64 - MINIMUM(gpu->device.features.timestamp_bits, 64));
    time->first_tick = gpu->latest_tick + ((ticks->start - gpu->latest_tick) & valid);
    time->last_tick = time->first_tick + ((ticks->end - ticks->start) & valid);
    gpu->latest_tick = time->last_tick;
    time->device_ns = (double)(time->last_tick - time->first_tick) * gpu->device.tick_ns;
    const struct gpu_features *features = &gpu->device.features;
    const double ns = MAXIMUM(time->device_ns, features->timestamp_resolution_ns);
    if (gpu->timestamps_trusted && ns > 0 && ns <= time->host_ns + features->host_resolution_ns) {
        time->ns = ns;
        time->resolution_ns = features->timestamp_resolution_ns;
    }
}

static void run_commands(struct gpu *gpu, bool wants_ticks, struct gpu_time *time)
{
    const struct gpu_backend *backend = gpu->backend;
    void *device = gpu->device.handle;
    const bool timed = mark_timed_span(gpu) && wants_ticks;
    if (!gpu_check(gpu,
                   backend->encode(device, gpu->commands, gpu->command_count, gpu->transfer_words)))
        return;

    const double cpu_before_ns = host_cpu_ns();
    const double start_ns = host_clock_ns();
    const struct gpu_trouble *trouble = backend->run(device);
    const double elapsed_ns = host_clock_ns() - start_ns;
    time->cpu_ns = host_cpu_ns() - cpu_before_ns;
    /* Work that seemed to take no time would be grown without limit. */
    time->resolution_ns = gpu->device.features.host_resolution_ns;
    time->ns = time->host_ns = MAXIMUM(elapsed_ns, time->resolution_ns);
    gpu->longest_submission_ns = MAXIMUM(gpu->longest_submission_ns, time->host_ns);

    struct gpu_ticks ticks = {0};
    if (gpu_check(gpu, trouble) &&
        gpu_check(gpu, backend->collect(device, timed ? &ticks : NULL)) && ticks.known)
        take_ticks(gpu, &ticks, time);
}

bool gpu_submit(struct gpu *gpu, struct gpu_time *time)
{
    struct gpu_time measured = {0};
    gpu_poll_cancel(gpu);
    if (!gpu->failure && gpu->command_count) {
        run_commands(gpu, time != NULL, &measured);
        if (gpu->failure)
            set_to_sentinel(gpu->device.transfer, gpu->transfer_words);
        gpu_report_progress(gpu);
    }
    if (time)
        *time = measured;
    gpu_discard_commands(gpu);
    return !gpu->failure;
}

void gpu_trust_timestamps(struct gpu *gpu, bool trusted)
{
    gpu->timestamps_trusted = trusted;
}

double gpu_longest_submission_ns(const struct gpu *gpu)
{
    return gpu->longest_submission_ns;
}
