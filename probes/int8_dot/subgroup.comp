#version 450
// Subgroup operations on 8-bit integers; see across.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#define SCALAR int8_t
#define VECTOR3 i8vec3
#include "../numeric/across.glsl"
