#version 450
// 8-bit integers in buffers; see moves.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_8bit_storage : require
#define SCALAR uint8_t
#define VECTOR2 i8vec2
#define VECTOR3 u8vec3
#define VECTOR4 i8vec4
#include "../numeric/moves.glsl"
