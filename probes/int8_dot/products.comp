#version 450
// Packed dot products, both signed and both unsigned; see operate.glsl.
#extension GL_GOOGLE_include_directive : require
#include "dot.glsl"
#include "../numeric/operate.glsl"
#include "operations.h"

#define WORDS(expression) uvec4(expression)

void main()
{
    const uint a = OPERAND(0).x, b = OPERAND(1).x, c = OPERAND(2).x;
    OPERATE(DOT_OPERATIONS)
}
