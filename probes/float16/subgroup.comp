#version 450
// Subgroup operations on 16-bit floats; see across.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#define SCALAR float16_t
#define VECTOR3 f16vec3
#include "../numeric/across.glsl"
