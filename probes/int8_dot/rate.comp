#version 450
// Chains of packed dot products, each added to a sum; see chains.glsl.
#extension GL_GOOGLE_include_directive : require
#define VALUE uint
#include "dot.glsl"
#include "../numeric/chains.glsl"

uint first_value(uint word) { return word; }
uint factor(uint word) { return word; }
uint multiply_add(uint value, uint by, uint onto) { return uint(OpSDot(value, by, PACKED)) + onto; }
uint as_word(uint value) { return value; }
