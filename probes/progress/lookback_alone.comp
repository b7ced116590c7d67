#version 450
// The packed scan with no barrier, as when a tile is one subgroup's work. A driver may switch
// workgroups at a barrier, and then starves a lower ID only by chance. Here it cannot.
#extension GL_GOOGLE_include_directive : require
#include "lookback.glsl"

void main()
{
    if (!LEADER || !trial_begin())
        return;
    uint tile = take_tile(), first = tile * gl_WorkGroupSize.x;
    scan(tile, running_total(first + gl_WorkGroupSize.x) - running_total(first));
}
