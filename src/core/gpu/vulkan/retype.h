/* SPIR-V cannot specialize a type, and drivers offer dozens of combinations of types for matrices.
 * So a matrix kernel is compiled once, with a stand-in for each operand's type, and is rewritten
 * here for the shape that it is to run with. gpu.h says how such a kernel is written. */
#pragma once

#include "gpu/gpu.h"

/* The caller frees the words with alloc_free(). */
uint32_t *vulkan_retype(const struct gpu_code *code, const struct gpu_matrix_shape *shape,
                        size_t *bytes);
