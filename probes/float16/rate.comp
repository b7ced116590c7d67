#version 450
// Chains of fused multiply-adds on pairs of 16-bit floats; see chains.glsl.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define VALUE f16vec2
#include "../numeric/chains.glsl"

f16vec2 first_value(uint word) { return f16vec2(vec2(word >> 24, word >> 16 & 255)); }
f16vec2 factor(uint word) { return f16vec2(vec2(uintBitsToFloat(word))); }
f16vec2 multiply_add(f16vec2 value, f16vec2 by, f16vec2 onto) { return fma(value, by, onto); }
uint as_word(f16vec2 value) { return float_chain_word(uint(int(value.x)), uint(int(value.y))); }
