#version 450
// One subgroup passes a subgroup barrier and raises a flag, for which another looks before its own.
// The flag cannot be seen if the barrier is really a workgroup's. All subgroups pass one barrier
// and the looks are counted, so it ends even then.
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#include "kernel.glsl"

layout(push_constant) uniform Push { uint looks; };
layout(binding = 0) writeonly buffer Sightings { uint sightings[]; };

shared uint flag, seen;

void main()
{
    if (gl_LocalInvocationIndex == 0)
        flag = seen = 0;
    barrier();
    // The parts are swapped in every other workgroup, for adapters that run subgroups in turn.
    const uint last = gl_NumSubgroups - 1, raiser = gl_WorkGroupID.x % 2 * last;
    uint found = 0;
    if (gl_SubgroupID == last - raiser)
        for (uint look = 0; look < looks && found == 0; look++)
            found = atomicOr(flag, 0);
    subgroupBarrier();
    if (gl_SubgroupID == raiser)
        atomicOr(flag, 1);
    atomicOr(seen, found);
    barrier();
    if (gl_LocalInvocationIndex == 0)
        sightings[gl_WorkGroupID.x] = seen;
}
