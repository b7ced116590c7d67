/* The table of the back end, over the script's functions. */
#include "web/backend.h"

#include "base/alloc.h"
#include "gpu/runtime/script.h"
#include "gpu/wgsl.h"
#include "web/imports.h"

#include <math.h>
#include <stdio.h>

/* How long the browser may be silent, as docs/safety.md has it for a driver. */
enum { GPU_DEADLINE_MS = 15000, CPU_DEADLINE_MS = 60000, COMPILER_DEADLINE_MS = 120000 };

/* Chromium rounds timestamps to 0.1 ms or a little less, and no browser says whether it does. */
#define TIMESTAMP_RESOLUTION_NS 1e5

struct device {
    double deadline_ms;
    uint32_t *transfer;
    void *readback;
    struct script script;
    struct gpu_trouble trouble;
};

struct kernel {
    const struct gpu_wgsl *wgsl;
    void *handle; /* null where there is no WGSL form */
};

static const struct gpu_trouble *wait_for_browser(struct device *device, double deadline_ms)
{
    struct gpu_trouble *trouble = &device->trouble;
    const enum outcome outcome = js_wait(deadline_ms, trouble->reason, sizeof trouble->reason);
    if (outcome == OUTCOME_DONE)
        return NULL;
    trouble->kind = outcome == OUTCOME_DEVICE_LOST   ? GPU_LOST
                    : outcome == OUTCOME_INTERRUPTED ? GPU_ABANDONED
                                                     : GPU_REFUSED;
    return trouble;
}

static const struct gpu_trouble *create_buffer(void *handle, uint32_t words, void **buffer)
{
    struct device *device = handle;
    *buffer = js_create_buffer((double)words * sizeof(uint32_t));
    return wait_for_browser(device, device->deadline_ms);
}

static void destroy_buffer(void *handle, void *buffer)
{
    (void)handle;
    js_release(buffer);
}

static void *start_kernel(void *handle, const struct gpu_kernel_params *params)
{
    (void)handle;
    struct arena arena = {0};
    const char *source = wgsl_source(params, WGSL_STANDARD, &arena);
    struct kernel *kernel = alloc_zeroed(1, sizeof *kernel);
    kernel->wgsl = &params->code->wgsl;
    if (source)
        kernel->handle = js_compile(params->code->entry_point, source, WGSL_ENTRY_POINT);
    arena_finish(&arena);
    return kernel;
}

static const struct gpu_trouble *await_kernel(void *handle, void *started)
{
    struct device *device = handle;
    const struct kernel *kernel = started;
    if (kernel->handle) {
        js_await_kernel(kernel->handle);
        return wait_for_browser(device, COMPILER_DEADLINE_MS);
    }
    device->trouble.kind = GPU_REFUSED;
    snprintf(device->trouble.reason, sizeof device->trouble.reason, "no WGSL form: %s",
             kernel->wgsl->refusal);
    return &device->trouble;
}

static void destroy_kernel(void *handle, void *started)
{
    (void)handle;
    struct kernel *kernel = started;
    if (kernel->handle)
        js_release(kernel->handle);
    alloc_free(kernel);
}

static void bind(const struct script_step *step)
{
    const struct gpu_command *command = step->command;
    const struct kernel *kernel = command->kernel;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++)
        if ((kernel->wgsl->bindings >> i & 1) && command->buffers[i])
            js_bind_buffer(i, command->buffers[i]);
    if (kernel->wgsl->push)
        js_bind_upload(WGSL_PUSH_BINDING, (double)step->own_offset, WGSL_PUSH_BYTES);
    js_use_kernel(kernel->handle);
}

static void encode_dispatch(const struct script_step *step)
{
    const struct gpu_command *command = step->command;
    if (step->begins_pass)
        js_begin_pass(step->starts_timing, step->ends_timing);
    if (step->rebinds)
        bind(step);
    if (command->indirect)
        js_dispatch_indirect(command->indirect);
    else
        js_dispatch(command->workgroups[0], command->workgroups[1], command->workgroups[2]);
    if (step->ends_pass)
        js_end_pass();
}

static void encode_step(const struct script_step *step)
{
    const double offset = (double)step->offset, own_offset = (double)step->own_offset;
    const double bytes = (double)step->bytes;
    switch (step->kind) {
    case SCRIPT_CLEAR:
        js_clear(step->buffer, offset, bytes);
        break;
    case SCRIPT_UPLOAD:
        js_upload(own_offset, step->buffer, offset, bytes);
        break;
    case SCRIPT_READ:
        js_read(step->buffer, offset, own_offset, bytes);
        break;
    case SCRIPT_ECHO:
        js_echo(offset, own_offset, bytes);
        break;
    case SCRIPT_TICKS:
        js_read_ticks(own_offset, bytes);
        break;
    case SCRIPT_DISPATCH:
        encode_dispatch(step);
        break;
    }
}

/* The browser checks commands later, so what is wrong with them is for run() to tell. */
static const struct gpu_trouble *encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words)
{
    struct device *device = handle;
    struct script *script = &device->script;
    script_write(script, commands, count, device->transfer, transfer_words);
    js_begin(script->upload, script->upload_bytes);
    for (size_t i = 0; i < script->step_count; i++)
        encode_step(&script->steps[i]);
    return NULL;
}

static const struct gpu_trouble *run(void *handle)
{
    struct device *device = handle;
    js_submit(device->script.readback_bytes);
    return wait_for_browser(device, device->deadline_ms);
}

static const struct gpu_trouble *collect(void *handle, struct gpu_ticks *ticks)
{
    struct device *device = handle;
    js_collect(device->readback, device->script.readback_bytes);
    script_collect(&device->script, device->readback, device->transfer, ticks);
    return NULL;
}

/* Takes the least of a few steps, since the thread may be paused during any one. */
static double clock_step_ns(void)
{
    enum { STEPS = 4 };
    double least_ns = INFINITY, before_ns = host_clock_ns();
    for (int steps = 0; steps < STEPS;) {
        const double now_ns = host_clock_ns();
        if (now_ns > before_ns) {
            least_ns = MINIMUM(least_ns, now_ns - before_ns);
            before_ns = now_ns;
            steps++;
        }
    }
    return least_ns;
}

/* The quickest of some empty submissions. The first does not count: where the browser looks for
 * finished work at fixed times, it may have come just before one. */
static const struct gpu_trouble *time_delay(struct device *device, double *delay_ns)
{
    enum { SUBMISSIONS = 12 };
    *delay_ns = INFINITY;
    for (int i = 0; i < SUBMISSIONS; i++) {
        encode(device, NULL, 0, 0);
        const double start_ns = host_clock_ns();
        const struct gpu_trouble *trouble = run(device);
        if (trouble)
            return trouble;
        const double elapsed_ns = host_clock_ns() - start_ns;
        if (i)
            *delay_ns = MINIMUM(*delay_ns, elapsed_ns);
        collect(device, NULL);
    }
    return NULL;
}

static const struct gpu_trouble *open_device(void *source, struct gpu_device *opened)
{
    const struct runtime_facts *facts = source;
    struct device *device = alloc_zeroed(1, sizeof *device);
    device->deadline_ms = facts->type == ADAPTER_CPU ? CPU_DEADLINE_MS : GPU_DEADLINE_MS;
    device->transfer = alloc_zeroed(GPU_MAX_TRANSFER_WORDS, sizeof(uint32_t));
    device->readback = alloc_zeroed(SCRIPT_MAX_READBACK_BYTES, 1);
    *opened = (struct gpu_device){.handle = device,
                                  .features = runtime_features(facts),
                                  .tick_ns = 1,
                                  .transfer = device->transfer};
    js_open(SCRIPT_MAX_READBACK_BYTES);
    double delay_ns = 0;
    const struct gpu_trouble *trouble = wait_for_browser(device, CPU_DEADLINE_MS);
    if (!trouble)
        trouble = time_delay(device, &delay_ns);
    const double step_ns = clock_step_ns();
    opened->features.host_resolution_ns = MAXIMUM(step_ns, delay_ns);
    opened->features.timestamp_resolution_ns = TIMESTAMP_RESOLUTION_NS;
    return trouble;
}

static void close_device(void *handle)
{
    struct device *device = handle;
    js_close();
    script_finish(&device->script);
    alloc_free(device->readback);
    alloc_free(device->transfer);
    alloc_free(device);
}

const struct gpu_backend browser_backend = {
    .open = open_device,
    .close = close_device,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .start_kernel = start_kernel,
    .await_kernel = await_kernel,
    .destroy_kernel = destroy_kernel,
    .encode = encode,
    .run = run,
    .collect = collect,
};
