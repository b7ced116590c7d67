#version 450
// The look-back scan with each sum in a word of its own, published with a fence.
#extension GL_GOOGLE_include_directive : require
#define FENCED
#include "lookback.glsl"

void main()
{
    scan_as_workgroup();
}
