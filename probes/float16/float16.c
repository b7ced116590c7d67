/* Checks each use of 16-bit floats against the host, and then times them. */
#include "probes/float16/operations.h"
#include "probes/float16/reference.h"
#include "probes/numeric/across.h"
#include "probes/numeric/moves.h"
#include "probes/numeric/rate.h"

#include "float16/arithmetic.comp.h"
#include "float16/bfloat16.comp.h"
#include "float16/conversions.comp.h"
#include "float16/rate.comp.h"
#include "float16/shared.comp.h"
#include "float16/storage.comp.h"
#include "float16/subgroup.comp.h"

#define CONVERSIONS_EXERCISE(spirv, type)                                                          \
    {                                                                                              \
        NUMERIC_KERNEL(spirv), .input_words = CONVERSION_WORDS, .output_words = CONVERSION_WORDS,  \
                               .subject = &(const enum gpu_number){type},                          \
                               .draw = conversions_draw, .judge = conversions_judge                \
    }

static const struct part parts[] = {
    {.trait = "float16.storage",
     .needs = GPU_STORAGE_16,
     .exercise = MOVES_EXERCISE(float16_storage_code, GPU_F16, 2),
     .fault = "16-bit floats are not stored rightly in buffers"},
    {.trait = "float16.shared",
     .needs = GPU_STORAGE_16 | GPU_FLOAT16,
     .exercise = MOVES_EXERCISE(float16_shared_code, GPU_F16, 2),
     .fault = "16-bit floats are not stored rightly in shared memory"},
    {.trait = "float16.conversions",
     .needs = GPU_STORAGE_16,
     .exercise = CONVERSIONS_EXERCISE(float16_conversions_code, GPU_F16),
     .fault = "a conversion between 16-bit and 32-bit floats is wrong"},
    {.trait = "float16.arithmetic",
     .needs = GPU_FLOAT16,
     .exercise = OPERATIONS_EXERCISE(float16_arithmetic_code, FLOAT16_OPERATIONS, GPU_F32, 3,
                                     float16_draw_operand, float16_reference),
     .fault = "arithmetic on 16-bit floats is further out than Vulkan allows"},
    {.trait = "float16.subgroup",
     .needs = GPU_FLOAT16 | GPU_SUBGROUP_NARROW,
     ACROSS_PART(float16_subgroup_code, GPU_F16),
     .fault = "a subgroup operation on 16-bit floats is wrong"},
    {.trait = "float16.bfloat16",
     .needs = GPU_STORAGE_16 | GPU_BFLOAT16,
     .exercise = CONVERSIONS_EXERCISE(float16_bfloat16_code, GPU_BF16),
     .fault = "a conversion between bfloat16 and 32-bit floats is wrong"},
};

void float16_probe(struct probe *probe)
{
    const struct chain chain = chain_of_floats(&float16_rate_code, 2);
    chain_prepare(probe, &chain, GPU_FLOAT16);
    const bool right = parts_run(probe, parts, ARRAY_LENGTH(parts), "float16.correct", GPU_FLOAT16);
    if (rates_are_due(probe, GPU_FLOAT16, right))
        rate_emit(probe, "float16.gflops", "float16.speedup", chain_measure(probe, &chain));
}
