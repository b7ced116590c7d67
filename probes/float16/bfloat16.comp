#version 450
// Conversions to and from bfloat16; see convert.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_16bit_storage : require
#define SCALAR bfloat16_t
#define VECTOR3 bf16vec3
#include "convert.glsl"
