/* The host's side of across.glsl. The subject is the enum gpu_number that is operated on. */
#pragma once

#include "probes/numeric/operations.h"

enum { ACROSS_OPERATIONS = 7 };

void across_draw(const void *subject, struct random *random, uint32_t *input);
const char *across_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                         struct arena *arena);

/* For a struct part initialiser. */
#define ACROSS_PART(spirv, type)                                                                   \
    .subgroup_classes = GPU_SUBGROUP_BALLOT | GPU_SUBGROUP_SHUFFLE | GPU_SUBGROUP_ARITHMETIC,      \
    .exercise = {NUMERIC_KERNEL(spirv),                                                            \
                 .input_words = VECTORS(3),                                                        \
                 .output_words = VECTORS(1 + ACROSS_OPERATIONS),                                   \
                 .subject = &(const enum gpu_number){type},                                        \
                 .draw = across_draw,                                                              \
                 .judge = across_judge}
