#version 450
// 16-bit floats in buffers; see moves.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_16bit_storage : require
#define SCALAR float16_t
#define VECTOR2 f16vec2
#define VECTOR3 f16vec3
#define VECTOR4 f16vec4
#include "../numeric/moves.glsl"
