#version 450
// Conversions to and from 16-bit floats; see convert.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_16bit_storage : require
#define SCALAR float16_t
#define VECTOR3 f16vec3
#include "convert.glsl"
