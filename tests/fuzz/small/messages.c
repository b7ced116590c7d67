#include "small.h"

/* Its reader is private, and otherwise takes a process to reach. */
#include "run/child.c" /* NOLINT(bugprone-suspicious-include) */

static void add_trait(void *report, const struct trait *trait)
{
    report_add_trait(report, 0, trait);
}

static void take_traits(void *report, const struct json *result)
{
    traits_each(result, add_trait, report);
}

void fuzz_messages(struct piece input, struct arena *arena)
{
    struct report report = {0};
    report_add_adapter(&report, &(struct adapter){0});
    struct supervisor *supervisor = arena_alloc(arena, 1, sizeof *supervisor);
    /* As one that has exited, since there is no process to kill. */
    struct child child = {.supervisor = supervisor,
                          .job = &(struct job){.result = take_traits, .context = &report},
                          .exited = true};
    child.messages.data = &child;
    for (const size_t most = 1 + piece_hash(input) % 200; input.length;) {
        const size_t size = MINIMUM(most, input.length);
        uv_buf_t buffer;
        on_allocate((uv_handle_t *)&child.messages, size, &buffer);
        memcpy(buffer.base, input.text, size);
        on_read((uv_stream_t *)&child.messages, (ssize_t)size, &buffer);
        input = (struct piece){input.text + size, input.length - size};
    }
    EXPECT(!child.ending || child.state != CHILD_READY, child.reason);
    for (size_t i = 0; i < child.adapters.count; i++)
        EXPECT(child.adapters.items[i].adapter.identity.name, NULL);
    free(child.input);
    arena_finish(&supervisor->arena);
    report_finish(&report);
}
