/* What the kernels on 16-bit floats are given, and what they may give. */
#pragma once

#include "probes/numeric/operations.h"

uint32_t float16_draw_operand(struct random *random);
void float16_reference(const struct operands *operands, unsigned component, struct range *allowed);

/* The host's side of convert.glsl. The subject is the enum gpu_number of the narrow side. */
#define CONVERSION_WORDS (VECTORS(1) + VECTORS(1) / 2)
void conversions_draw(const void *subject, struct random *random, uint32_t *input);
const char *conversions_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                              struct arena *arena);
