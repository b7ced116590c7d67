#version 450
// Arithmetic and conversions on 8-bit integers; see operate.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int32 : require
#include "../numeric/operate.glsl"
#include "operations.h"

#define WORDS(expression) uvec4(ivec4(expression))

void main()
{
    const uvec4 a = OPERAND(0), b = OPERAND(1);
    const i8vec4 s = i8vec4(ivec4(a)), t = i8vec4(ivec4(b));
    const u8vec4 u = u8vec4(a), v = u8vec4(b);
    OPERATE(BYTE_OPERATIONS)
}
