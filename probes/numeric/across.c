#include "probes/numeric/across.h"

#include <math.h>

enum { MOVES = 4, ADD = MOVES, LEAST, MOST };

/* The sum of so large a number over 128 lanes is exact in 16 bits, in any order. */
enum { LARGEST_ADDEND = 15 };

static const char *const names[ACROSS_OPERATIONS] = {"subgroupBroadcastFirst",
                                                     "subgroupBroadcast",
                                                     "subgroupShuffle",
                                                     "subgroupShuffleXor",
                                                     "subgroupAdd",
                                                     "subgroupMin",
                                                     "subgroupMax"};

void across_draw(const void *subject, struct random *random, uint32_t *input)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    for (size_t i = 0; i < VECTORS(3); i++) {
        const double value =
            i / VECTOR_WORDS % 3 == 0
                ? number_decode(type, number_draw(type, random))
                : (int)random_below(random, 2 * LARGEST_ADDEND + 1) - LARGEST_ADDEND;
        input[i] = number_encode(GPU_F32, value);
    }
}

static double operand(const uint32_t *input, size_t invocation, size_t which, size_t component)
{
    return number_decode(GPU_F32, input[(3 * invocation + which) * VECTOR_WORDS + component]);
}

/* A subgroup is the invocations that have the same first one. */
static void reduce(const uint32_t *input, const uint32_t *sources, size_t component,
                   double reduced[NUMERIC_INVOCATIONS][ACROSS_OPERATIONS])
{
    for (size_t i = 0; i < NUMERIC_INVOCATIONS; i++) {
        reduced[i][ADD] = 0;
        reduced[i][LEAST] = INFINITY;
        reduced[i][MOST] = -INFINITY;
    }
    for (size_t i = 0; i < NUMERIC_INVOCATIONS; i++) {
        double *group = reduced[sources[i * VECTOR_WORDS]];
        group[ADD] += operand(input, i, 1, component);
        group[LEAST] = fmin(group[LEAST], operand(input, i, 1, component));
        group[MOST] = fmax(group[MOST], operand(input, i, 0, component));
    }
}

const char *across_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                         struct arena *arena)
{
    const enum gpu_number type = *(const enum gpu_number *)subject;
    for (size_t i = 0; i < VECTORS(1); i++)
        if (output[i] / NUMERIC_LANES != i / VECTOR_WORDS / NUMERIC_LANES)
            return arena_format(arena, "%s of a 32-bit index gave %u in invocation %zu",
                                names[i % VECTOR_WORDS], output[i], i / VECTOR_WORDS);

    double(*reduced)[ACROSS_OPERATIONS] = arena_alloc(arena, NUMERIC_INVOCATIONS, sizeof *reduced);
    for (size_t component = 0; component < VECTOR_WORDS; component++) {
        reduce(input, output, component, reduced);
        for (size_t invocation = 0; invocation < NUMERIC_INVOCATIONS; invocation++) {
            const uint32_t *sources = output + invocation * VECTOR_WORDS;
            for (size_t i = 0; i < ACROSS_OPERATIONS; i++) {
                const double exact =
                    i < MOVES ? operand(input, sources[i], 0, component) : reduced[sources[0]][i];
                const double expected = number_decode(type, number_encode(type, exact));
                const double found = number_decode(GPU_F32, sources[VECTORS(1 + i) + component]);
                if (found != expected)
                    return arena_format(arena, "%s of a %s gave %s, in invocation %zu", names[i],
                                        component < 3 ? "vector" : "scalar",
                                        mismatch_words(found, range_exact(expected), arena),
                                        invocation);
            }
        }
    }
    return NULL;
}
