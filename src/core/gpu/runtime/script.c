#include "gpu/runtime/script.h"

#include "base/alloc.h"

#include <assert.h>
#include <string.h>

enum {
    WORD = sizeof(uint32_t),
    UNIFORM_ALIGNMENT = 256, /* the most that WebGPU lets an adapter ask for */
    FILL_BYTES = 256 * 1024, /* a longer fill copies the same words again and again */
};

/* In the readback buffer, after the transfer words. */
struct trailer {
    uint64_t start_tick, end_tick;
    uint32_t serial, padding;
};

static size_t round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

static size_t trailer_offset(const struct script *script)
{
    return round_up((size_t)script->transfer_words * WORD, sizeof(uint64_t));
}

static void add_step(struct script *script, struct script_step step)
{
    if (script->step_count == script->step_capacity) {
        script->step_capacity = 2 * script->step_capacity + 16;
        script->steps = alloc_resize(script->steps, script->step_capacity, sizeof step);
    }
    script->steps[script->step_count++] = step;
}

/* Adds zeros to the upload, and gives their offset. */
static size_t reserve(struct script *script, size_t bytes, size_t alignment)
{
    const size_t offset = round_up(script->upload_bytes, alignment), end = offset + bytes;
    if (end > script->upload_capacity) {
        script->upload_capacity = 2 * end;
        script->upload = alloc_resize(script->upload, script->upload_capacity, 1);
    }
    memset(script->upload + script->upload_bytes / WORD, 0, end - script->upload_bytes);
    script->upload_bytes = end;
    return offset;
}

static struct script_step on_range(enum script_step_kind kind, const struct gpu_command *command)
{
    return (struct script_step){.kind = kind,
                                .buffer = command->buffers[0],
                                .offset = (uint64_t)command->first * WORD,
                                .own_offset = (uint64_t)command->transfer_first * WORD,
                                .bytes = (uint64_t)command->words * WORD};
}

static void add_fill(struct script *script, const struct gpu_command *command)
{
    struct script_step step = on_range(command->value ? SCRIPT_UPLOAD : SCRIPT_CLEAR, command);
    if (step.kind == SCRIPT_CLEAR) {
        add_step(script, step);
        return;
    }
    const uint64_t end = step.offset + step.bytes;
    const size_t block = (size_t)MINIMUM(step.bytes, FILL_BYTES);
    step.own_offset = reserve(script, block, WORD);
    for (size_t i = 0; i < block / WORD; i++)
        script->upload[step.own_offset / WORD + i] = command->value;
    for (; step.offset < end; step.offset += block) {
        step.bytes = MINIMUM(block, end - step.offset);
        add_step(script, step);
    }
}

static bool binds_the_same(const struct gpu_command *one, const struct gpu_command *other)
{
    return one->kernel == other->kernel && one->push_bytes == other->push_bytes &&
           memcmp(one->buffers, other->buffers, sizeof one->buffers) == 0 &&
           memcmp(one->push, other->push, one->push_bytes) == 0;
}

static void add_pass(struct script *script, const struct gpu_command *commands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct script_step step = {
            .kind = SCRIPT_DISPATCH,
            .command = &commands[i],
            .begins_pass = i == 0,
            .ends_pass = i + 1 == count,
            .starts_timing = commands[0].starts_timing,
            .ends_timing = commands[count - 1].ends_timing,
            .rebinds = i == 0 || !binds_the_same(&commands[i - 1], &commands[i]),
        };
        if (step.rebinds) {
            step.own_offset = reserve(script, GPU_MAX_PUSH_BYTES, UNIFORM_ALIGNMENT);
            memcpy(script->upload + step.own_offset / WORD, commands[i].push,
                   commands[i].push_bytes);
        }
        script->timed |= step.ends_timing;
        add_step(script, step);
    }
}

static void add_commands(struct script *script, const struct gpu_command *commands, uint32_t count)
{
    for (uint32_t i = 0, taken; i < count; i += taken) {
        const struct gpu_command *command = &commands[i];
        assert(command->kind != GPU_COMPETE);
        taken = 1;
        if (command->kind == GPU_DISPATCH) {
            while (i + taken < count && command[taken].kind == GPU_DISPATCH)
                taken++;
            add_pass(script, command, taken);
        } else if (command->kind == GPU_FILL) {
            add_fill(script, command);
        } else {
            add_step(script,
                     on_range(command->kind == GPU_READ ? SCRIPT_READ : SCRIPT_UPLOAD, command));
        }
    }
}

void script_write(struct script *script, const struct gpu_command *commands, uint32_t count,
                  const uint32_t *transfer, uint32_t transfer_words)
{
    script->step_count = script->upload_bytes = 0;
    script->timed = false;
    script->transfer_words = transfer_words;
    const size_t trailer = trailer_offset(script);
    script->readback_bytes = trailer + sizeof(struct trailer);

    /* The readback buffer starts with sentinels and no serial number, and gets the number last. So
     * neither a read nor a whole submission that never ran brings back an earlier result. */
    reserve(script, script->readback_bytes, WORD);
    memcpy(script->upload, transfer, (size_t)transfer_words * WORD);
    add_step(script, (struct script_step){.kind = SCRIPT_ECHO, .bytes = script->readback_bytes});
    add_commands(script, commands, count);
    if (script->timed)
        add_step(script, (struct script_step){.kind = SCRIPT_TICKS,
                                              .own_offset = trailer,
                                              .bytes = offsetof(struct trailer, serial)});
    const size_t serial = reserve(script, WORD, WORD);
    script->upload[serial / WORD] = ++script->serial;
    add_step(script, (struct script_step){.kind = SCRIPT_ECHO,
                                          .offset = serial,
                                          .own_offset = trailer + offsetof(struct trailer, serial),
                                          .bytes = WORD});
}

void script_collect(const struct script *script, const void *readback, uint32_t *transfer,
                    struct gpu_ticks *ticks)
{
    struct trailer trailer;
    memcpy(&trailer, (const char *)readback + trailer_offset(script), sizeof trailer);
    if (trailer.serial != script->serial)
        return;
    memcpy(transfer, readback, (size_t)script->transfer_words * WORD);
    if (ticks && script->timed)
        *ticks = (struct gpu_ticks){trailer.start_tick, trailer.end_tick, true};
}

void script_finish(struct script *script)
{
    alloc_free(script->steps);
    alloc_free(script->upload);
    *script = (struct script){0};
}
