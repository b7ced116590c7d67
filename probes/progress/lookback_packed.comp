#version 450
// The look-back scan with flag and sum in one atomic word, and no fence.
#extension GL_GOOGLE_include_directive : require
#include "lookback.glsl"

void main()
{
    scan_as_workgroup();
}
