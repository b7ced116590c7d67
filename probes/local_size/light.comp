#version 450
// A headcount whose work is a short dot product, with few registers and no barrier.
#extension GL_GOOGLE_include_directive : require
#include "headcount.glsl"

void main()
{
    uvec3 id = gl_GlobalInvocationID;
    uint sum = 0;
    for (uint step = 0; step < push.steps; step++)
        sum += factors[row_factor(id.y, id.z, step)] * factors[column_factor(id.x, step)];
    report(sum);
}
