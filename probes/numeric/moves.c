#include "probes/numeric/moves.h"

enum { BLOCK_NUMBERS = MOVED_NUMBERS * NUMERIC_LANES };

/* In the kernel's order, and measured in numbers. */
static const struct field {
    const char *name;
    uint32_t first, stride, components;
    bool kept;
} fields[] = {
    {"a scalar in a struct", 0, 8, 1, false},
    {"a vector of 2", 2, 8, 2, false},
    {"a vector of 3", 4, 8, 3, false},
    {"the scalar after a vector of 3", 7, 8, 1, false},
    {"a vector of 4", 8 * NUMERIC_LANES, 4, 4, false},
    {"a scalar in an array", 12 * NUMERIC_LANES, 1, 1, false},
    {"a scalar that nothing writes", 1, 8, 1, true},
};

void moves_draw(const void *subject, struct random *random, uint32_t *input)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    for (size_t i = 0; i < (size_t)BLOCK_NUMBERS * NUMERIC_WORKGROUPS; i++)
        number_store(type, input, i, number_draw(type, random));
}

static size_t place(const struct field *field, uint32_t workgroup, uint32_t lane)
{
    return workgroup * BLOCK_NUMBERS + field->first + lane * field->stride;
}

const char *moves_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                        struct arena *arena)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    const uint32_t sentinel = GPU_SENTINEL;
    for (uint32_t i = 0; i < ARRAY_LENGTH(fields); i++) {
        const struct field *field = &fields[i];
        for (uint32_t invocation = 0; invocation < NUMERIC_INVOCATIONS; invocation++) {
            const uint32_t workgroup = invocation / NUMERIC_LANES,
                           lane = invocation % NUMERIC_LANES;
            const size_t from = place(field, workgroup, lane),
                         to = place(field, workgroup, moved_to(lane, i));
            for (uint32_t component = 0; component < field->components; component++) {
                const uint32_t found = number_load(type, output, to + component);
                const uint32_t expected = field->kept ? number_load(type, &sentinel, field->first)
                                                      : number_load(type, input, from + component);
                if (found != expected)
                    return arena_format(arena,
                                        "%s was 0x%x instead of 0x%x, in component %u at index %u",
                                        field->name, found, expected, component, moved_to(lane, i));
            }
        }
    }
    return NULL;
}
