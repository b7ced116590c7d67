/* What an adapter offers for computing on narrow numbers. */
#pragma once

#include "report/adapter.h"

#include <stdbool.h>
#include <stdint.h>

enum gpu_numeric {
    GPU_FLOAT16 = 1 << 0,    /* arithmetic, and shared memory */
    GPU_INT8 = 1 << 1,       /* likewise */
    GPU_STORAGE_16 = 1 << 2, /* 16-bit numbers in buffers */
    GPU_STORAGE_8 = 1 << 3,
    GPU_SUBGROUP_NARROW = 1 << 4, /* subgroup operations on 8 and 16 bits */
    GPU_DOT = 1 << 5,             /* packed dot products, both signed or both unsigned */
    GPU_DOT_VARIANTS = 1 << 6,    /* of mixed signs, and saturating */
    GPU_BFLOAT16 = 1 << 7,
    GPU_FLOAT8 = 1 << 8,
    GPU_MATRIX = 1 << 9, /* cooperative matrices */
    GPU_MATRIX_BFLOAT16 = 1 << 10,
    GPU_MATRIX_FLOAT8 = 1 << 11,
};

enum gpu_number {
    GPU_F16,
    GPU_F32,
    GPU_BF16,
    GPU_E4M3,
    GPU_E5M2,
    GPU_S8,
    GPU_S32,
    GPU_U8,
    GPU_U32,
};

struct gpu_number_format {
    const char *name;
    uint32_t bytes;
    uint32_t fraction_bits; /* zero for an integer */
    bool is_signed;
};

extern const struct gpu_number_format gpu_number_formats[GPU_U32 + 1];

/* The operands of A x B + C. The result has C's type and size. */
enum gpu_operand { GPU_A, GPU_B, GPU_C, GPU_OPERANDS };

/* A product that a subgroup can compute: A is m by k, B is k by n, and C is m by n. */
struct gpu_matrix_shape {
    uint32_t m, n, k;
    enum gpu_number types[GPU_OPERANDS];
    bool saturating;
};

struct gpu_numerics {
    uint32_t offered; /* of enum gpu_numeric */
    const struct gpu_matrix_shape *shapes;
    uint32_t shape_count;
    uint32_t other_shape_count; /* that are advertised, but that no kernel here can have */
    uint32_t other_types;       /* of their A, with a bit for each enum gpu_number */
};

/* Notes in `advertised` the features that a report names. */
void gpu_numeric_advertise(uint32_t offered, struct advertised *advertised);
