/* The host's side of products.comp. */
#pragma once

#include "probes/cooperative_matrix/shape.h"
#include "probes/numeric/exercise.h"

/* How one shape's matrices are laid out and filled. */
struct products {
    const struct gpu_matrix_shape *shape;
    uint32_t tiles;
    uint32_t slots[GPU_OPERANDS]; /* in numbers */
    struct products_push push;
    size_t input_words, output_words;
    /* The elements of each operand are whole numbers from `least` to `most`. */
    int64_t least[GPU_OPERANDS], most[GPU_OPERANDS];
};

/* False if the shape cannot be tested: one tile needs more than `shared_bytes`, or its sums cannot
 * be exact. */
bool products_plan(struct products *products, const struct gpu_matrix_shape *shape,
                   uint32_t shared_bytes);

/* The subject is a struct products. */
void products_draw(const void *subject, struct random *random, uint32_t *input);
const char *products_judge(const void *subject, const uint32_t *input, const uint32_t *output,
                           struct arena *arena);
