#version 450
// Arithmetic on 16-bit floats; see operate.glsl. The vectors have three components, which a
// compiler splits into a packed pair and a scalar.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "../numeric/operate.glsl"
#include "operations.h"

#define WORDS(expression) floatBitsToUint(vec4(vec3(expression), 0))

vec3 repacked(vec3 value)
{
    return vec3(unpackHalf2x16(packHalf2x16(value.xy)), unpackHalf2x16(packHalf2x16(value.zx)).x);
}

void main()
{
    const uvec3 a_bits = OPERAND(0).xyz, b_bits = OPERAND(1).xyz;
    const f16vec3 a = f16vec3(uintBitsToFloat(a_bits)), b = f16vec3(uintBitsToFloat(b_bits));
    const f16vec3 c = f16vec3(uintBitsToFloat(OPERAND(2).xyz));
    const ivec3 whole = ivec3(whole_bits(a_bits.x, b_bits.x), whole_bits(a_bits.y, b_bits.y),
                              whole_bits(a_bits.z, b_bits.z)) - 32768;
    OPERATE(FLOAT16_OPERATIONS)
}
