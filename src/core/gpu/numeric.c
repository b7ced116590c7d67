#include "gpu/numeric.h"

const struct gpu_number_format gpu_number_formats[] = {
    [GPU_F16] = {"f16", 2, 10, true},  [GPU_F32] = {"f32", 4, 23, true},
    [GPU_BF16] = {"bf16", 2, 7, true}, [GPU_E4M3] = {"e4m3", 1, 3, true},
    [GPU_E5M2] = {"e5m2", 1, 2, true}, [GPU_S8] = {"s8", 1, 0, true},
    [GPU_S32] = {"s32", 4, 0, true},   [GPU_U8] = {"u8", 1, 0, false},
    [GPU_U32] = {"u32", 4, 0, false},
};

void gpu_numeric_advertise(uint32_t offered, struct advertised *advertised)
{
    static const enum gpu_numeric features[FEATURE_COUNT] = {
        [FEATURE_FLOAT16] = GPU_FLOAT16,
        [FEATURE_BFLOAT16] = GPU_BFLOAT16,
        [FEATURE_INT8_DOT] = GPU_DOT,
        [FEATURE_COOPERATIVE_MATRIX] = GPU_MATRIX,
    };
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        advertised->features[i] = offered & features[i] ? TRISTATE_YES : TRISTATE_NO;
}
