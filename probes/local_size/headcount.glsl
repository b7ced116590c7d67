// Each invocation counts itself, and records its IDs and the result of some work. A violation is a
// record that is missing, counted twice or wrong. It ends because every loop is counted.
#include "kernel.glsl"
#include "layout.h"

layout(push_constant) uniform Push { headcount_push push; };
layout(binding = 0) buffer Records { headcount_record records[]; };
layout(binding = 1) readonly buffer Factors { uint factors[]; };

uint workgroup_invocations()
{
    uvec3 size = gl_WorkGroupSize;
    return size.x * size.y * size.z;
}

uint fold(uint folded, uvec3 ids)
{
    return fold_ids(folded, ids.x, ids.y, ids.z);
}

uint workgroup_index()
{
    return (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x +
           gl_WorkGroupID.x;
}

uint record_index()
{
    return min(workgroup_index() * workgroup_invocations() + gl_LocalInvocationIndex, push.records);
}

void report(uint result)
{
    uint index = record_index();
    atomicAdd(records[index].runs, 1);
    if (index == push.records)
        return;
    records[index].invocation_ids = fold(fold(0, gl_LocalInvocationID), gl_GlobalInvocationID);
    records[index].workgroup_ids = fold(fold(0, gl_WorkGroupID), gl_NumWorkGroups);
    records[index].result = result;
}
