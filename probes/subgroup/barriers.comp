#version 450
// The barrier of the basic class; see operate.glsl.
#extension GL_GOOGLE_include_directive : require
#include "operate.glsl"

// Subgroups pass different numbers of barriers, which hangs a GPU that makes each a workgroup's.
layout(constant_id = 5) const uint UNEVEN = 0;

shared uint mailboxes[gl_WorkGroupSize.x];

uint share_across_subgroup_barrier(uint value)
{
    if (subgroupElect())
        mailboxes[gl_SubgroupID] = value;
    subgroupBarrier();
    uint received = mailboxes[gl_SubgroupID];
    subgroupBarrier();
    if (UNEVEN != 0)
        for (uint i = 0; i < gl_SubgroupID % 4; i++)
            subgroupBarrier();
    return received;
}

void main()
{
    OPERATE(BARRIER_OPERATIONS)
}
