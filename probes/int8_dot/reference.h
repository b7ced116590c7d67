/* What the kernels on 8-bit integers are given, and what they must give. */
#pragma once

#include "probes/int8_dot/layout.h"
#include "probes/numeric/operations.h"

/* A word of bytes that are often extreme, or one that is nearly as large or small as can be. */
uint32_t int8_draw_operand(struct random *random);

/* For the three lists of operations.h. */
void dot_reference(const struct operands *operands, unsigned component, struct range *allowed);
void dot_variant_reference(const struct operands *operands, unsigned component,
                           struct range *allowed);
void byte_reference(const struct operands *operands, unsigned component, struct range *allowed);

uint32_t dot_and_add(uint32_t a, uint32_t b, uint32_t onto);

/* The host's side of multiply.comp. */
enum { PRODUCT_WORDS = NUMERIC_WORKGROUPS * TILE_WEIGHT_ROWS * TILE_ACTIVATION_ROWS };
void quantized_draw(const void *unused, struct random *random, uint32_t *input);
const char *quantized_judge(const void *unused, const uint32_t *input, const uint32_t *output,
                            struct arena *arena);
