#version 450
// Chains of 32-bit fused multiply-adds; see chains.glsl. The factors are used as they are pushed,
// so that they need no register: three registers in one instruction can conflict over a bank.
#extension GL_GOOGLE_include_directive : require
#define VALUE float
#include "../numeric/chains.glsl"

float first_value(uint word) { return float(float_chain_word(word >> 24, word >> 16 & 255)); }
float factor(uint word) { return uintBitsToFloat(word); }
float multiply_add(float value, float by, float onto) { return fma(value, by, onto); }
uint as_word(float value) { return uint(int(value)); }
