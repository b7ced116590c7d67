#include "probes/numeric/operations.h"

#include <assert.h>
#include <string.h>

const char *mismatch_words(double found, struct range allowed, struct arena *arena)
{
    if (allowed.low == allowed.high)
        return arena_format(arena, "%.10g instead of %.10g", found, allowed.low);
    return arena_format(arena, "%.10g instead of %.10g to %.10g", found, allowed.low, allowed.high);
}

void list_draw(const void *subject, struct random *random, uint32_t *input)
{
    const struct operation_list *list = subject;
    for (size_t i = 0; i < VECTORS(3); i++)
        input[i] = list->draw(random);
}

/* Floats are shown as numbers, and packed integers as their bytes. */
static const char *operand_words(const struct operation_list *list, uint32_t word,
                                 struct arena *arena)
{
    return list->result == GPU_F32 ? arena_format(arena, "%.10g", number_decode(GPU_F32, word))
                                   : arena_format(arena, "0x%08x", word);
}

const char *list_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                       struct arena *arena)
{
    const struct operation_list *list = subject;
    const char *witness = NULL;
    bool named[MOST_OPERATIONS] = {0};
    for (size_t invocation = 0; invocation < NUMERIC_INVOCATIONS; invocation++) {
        struct operands given;
        memcpy(&given, input + invocation * 3 * VECTOR_WORDS, sizeof given);
        for (unsigned component = 0; component < list->components; component++) {
            struct range allowed[MOST_OPERATIONS];
            list->reference(&given, component, allowed);
            for (size_t i = 0; list->names[i]; i++) {
                assert(i < MOST_OPERATIONS);
                const double found = number_decode(
                    list->result, output[VECTORS(i) + invocation * VECTOR_WORDS + component]);
                if (range_has(allowed[i], found) || named[i])
                    continue;
                named[i] = true;
                witness =
                    witness ? arena_format(arena, "%s; also wrong: %s", witness, list->names[i])
                            : arena_format(arena, "%s gave %s, with a = %s, b = %s, c = %s",
                                           list->names[i], mismatch_words(found, allowed[i], arena),
                                           operand_words(list, given.a[component], arena),
                                           operand_words(list, given.b[component], arena),
                                           operand_words(list, given.c[component], arena));
            }
        }
    }
    return witness;
}
