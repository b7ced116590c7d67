/* Checks packed dot products and the 8-bit integers that feed them, and then times the products. */
#include "probes/int8_dot/operations.h"
#include "probes/int8_dot/reference.h"
#include "probes/numeric/across.h"
#include "probes/numeric/moves.h"
#include "probes/numeric/rate.h"

#include "int8_dot/arithmetic.comp.h"
#include "int8_dot/multiply.comp.h"
#include "int8_dot/products.comp.h"
#include "int8_dot/rate.comp.h"
#include "int8_dot/shared.comp.h"
#include "int8_dot/storage.comp.h"
#include "int8_dot/subgroup.comp.h"
#include "int8_dot/variants.comp.h"

static const struct part parts[] = {
    {.trait = "int8_dot.products",
     .needs = GPU_DOT,
     .exercise = OPERATIONS_EXERCISE(int8_dot_products_code, DOT_OPERATIONS, GPU_S32, 1,
                                     int8_draw_operand, dot_reference),
     .fault = "a packed dot product is wrong"},
    {.trait = "int8_dot.variants",
     .needs = GPU_DOT | GPU_DOT_VARIANTS,
     .exercise = OPERATIONS_EXERCISE(int8_dot_variants_code, DOT_VARIANT_OPERATIONS, GPU_S32, 1,
                                     int8_draw_operand, dot_variant_reference),
     .fault = "a saturating or mixed-sign dot product is wrong"},
    {.trait = "int8_dot.quantized_multiply",
     .needs = GPU_DOT,
     .exercise = {NUMERIC_KERNEL(int8_dot_multiply_code),
                  .input_words = sizeof(struct quantized_matrices) / sizeof(u32),
                  .output_words = PRODUCT_WORDS, .draw = quantized_draw, .judge = quantized_judge},
     .fault = "a matrix multiply made of packed dot products is wrong"},
    {.trait = "int8_dot.storage",
     .needs = GPU_STORAGE_8,
     .exercise = MOVES_EXERCISE(int8_dot_storage_code, GPU_U8, 1),
     .fault = "8-bit integers are not stored rightly in buffers"},
    {.trait = "int8_dot.shared",
     .needs = GPU_STORAGE_8 | GPU_INT8,
     .exercise = MOVES_EXERCISE(int8_dot_shared_code, GPU_U8, 1),
     .fault = "8-bit integers are not stored rightly in shared memory"},
    {.trait = "int8_dot.arithmetic",
     .needs = GPU_INT8,
     .exercise = OPERATIONS_EXERCISE(int8_dot_arithmetic_code, BYTE_OPERATIONS, GPU_S32,
                                     VECTOR_WORDS, int8_draw_operand, byte_reference),
     .fault = "arithmetic on 8-bit integers is wrong"},
    {.trait = "int8_dot.subgroup",
     .needs = GPU_INT8 | GPU_SUBGROUP_NARROW,
     ACROSS_PART(int8_dot_subgroup_code, GPU_S8),
     .fault = "a subgroup operation on 8-bit integers is wrong"},
};

static uint32_t unchanged(uint32_t word)
{
    return word;
}

static const struct chain chain = {
    .code = &int8_dot_rate_code,
    .operations = 8,
    .forward = 0x59c3e725,
    .backward = 0xa71d6b93,
    .first_value = unchanged,
    .multiply_add = dot_and_add,
};

void int8_dot_probe(struct probe *probe)
{
    chain_prepare(probe, &chain, GPU_DOT);
    const bool right = parts_run(probe, parts, ARRAY_LENGTH(parts), "int8_dot.correct", GPU_DOT);
    if (rates_are_due(probe, GPU_DOT, right))
        rate_emit(probe, "int8_dot.gops", "int8_dot.speedup", chain_measure(probe, &chain));
}
