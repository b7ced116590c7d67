// What the matrix kernels share. The three types stand in for the shape's; see gpu.h.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#pragma use_vulkan_memory_model
#include "layout.h"

layout(constant_id = 3) const uint M = 1;
layout(constant_id = 4) const uint N = 1;
layout(constant_id = 5) const uint K = 1;

#define A_NUMBER float16_t
#define B_NUMBER uint16_t
#define C_NUMBER float

#define A_MATRIX coopmat<A_NUMBER, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define B_MATRIX coopmat<B_NUMBER, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define C_MATRIX coopmat<C_NUMBER, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor
