#version 450
// A headcount that fills shared memory, and then sums it from the other end.
#extension GL_GOOGLE_include_directive : require
#include "headcount.glsl"

layout(constant_id = 3) const uint SHARED_WORDS = 1;
shared uint words[SHARED_WORDS];

void main()
{
    uint salt = factors[workgroup_index() % FACTOR_WORDS], sum = 0;
    for (uint i = gl_LocalInvocationIndex; i < SHARED_WORDS; i += workgroup_invocations())
        words[i] = scramble(salt + i);
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < SHARED_WORDS; i += workgroup_invocations())
        sum += words[SHARED_WORDS - 1 - i];
    report(sum);
}
