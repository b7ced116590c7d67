/* The host's side of moves.glsl. The subject is the enum gpu_number that is moved. */
#pragma once

#include "probes/numeric/operations.h"

/* The numbers in a block, for each lane. */
enum { MOVED_NUMBERS = 13 };

void moves_draw(const void *subject, struct random *random, uint32_t *input);
const char *moves_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                        struct arena *arena);

#define MOVES_WORDS(bytes) (MOVED_NUMBERS * NUMERIC_INVOCATIONS * (bytes) / 4)

#define MOVES_EXERCISE(spirv, type, bytes)                                                         \
    {                                                                                              \
        NUMERIC_KERNEL(spirv),                                                                     \
            .input_words = MOVES_WORDS(bytes), .output_words = MOVES_WORDS(bytes),                 \
            .subject = &(const enum gpu_number){type}, .draw = moves_draw, .judge = moves_judge    \
    }
