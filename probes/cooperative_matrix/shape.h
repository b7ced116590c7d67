/* What the check and the timing both need to know of a matrix shape. */
#pragma once

#include "probes/common/probe.h"

#include "probes/cooperative_matrix/layout.h"

uint32_t shape_rows(const struct gpu_matrix_shape *shape, enum gpu_operand operand);
uint32_t shape_columns(const struct gpu_matrix_shape *shape, enum gpu_operand operand);

/* The numbers of that operand in 16 bytes. */
uint32_t shape_gap(const struct gpu_matrix_shape *shape, enum gpu_operand operand);

/* From one row or column of `length` numbers to the next, with an aligned gap between. */
uint32_t shape_stride(const struct gpu_matrix_shape *shape, enum gpu_operand operand,
                      uint32_t length);

/* "16x8x16, f16 x f16 + f32" */
const char *shape_words(const struct gpu_matrix_shape *shape, struct arena *arena);

/* For a kernel that includes matrices.glsl. Its own constants begin at SHAPE_CONSTANTS. */
enum { SHAPE_CONSTANTS = 3 };
struct gpu_kernel_params shape_kernel(const struct probe *probe, const struct gpu_code *code,
                                      const struct gpu_matrix_shape *shape);
