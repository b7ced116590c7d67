#version 450
// Multiplies matrices as fast as the adapter can. Each step loads the next B of a ring, so that no
// product can be lifted out of the loop. The ring adds up to zero, which keeps the sums small. A
// product that was wrong or did not happen shows in the workgroup's checksum. Its loops are counted.
#extension GL_GOOGLE_include_directive : require
#include "../numeric/rate.glsl"
#include "matrices.glsl"

layout(constant_id = 6) const uint SUMS = 1;
layout(constant_id = 7) const uint STEPS = 1;
layout(constant_id = 8) const uint B_STRIDE = 1;

layout(push_constant) uniform Push { uint first_b, first_c, ring_mask; };
layout(binding = 2) readonly buffer As { A_NUMBER buffer_a[]; };
layout(binding = 2) readonly buffer Bs { B_NUMBER buffer_b[]; };
layout(binding = 2) readonly buffer Cs { C_NUMBER buffer_c[]; };

const uint B_NUMBERS = N * B_STRIDE;
shared B_NUMBER ring[RING * B_NUMBERS];

void main()
{
    for (uint i = gl_LocalInvocationIndex; i < RING * B_NUMBERS; i += gl_WorkGroupSize.x)
        ring[i] = buffer_b[first_b + i];
    barrier();

    const uint rounds = rounds_of[gl_WorkGroupID.x];
    uint checksum = 0;
    for (uint tile = gl_SubgroupID; tile < MOST_TILES; tile += gl_NumSubgroups) {
        A_MATRIX a[SUMS];
        C_MATRIX c[SUMS];
        [[unroll]] for (uint i = 0; i < SUMS; i++) {
            coopMatLoad(a[i], buffer_a, i * M * K, K, BY_ROWS);
            c[i] = C_MATRIX(buffer_c[first_c]);
        }

        uint count = 0, place = 0;
        [[dont_unroll]] for (uint round = 0; round < rounds; round++) {
            count = advance(count);
            [[unroll]] for (uint step = 0; step < STEPS; step++) {
                B_MATRIX b;
                coopMatLoad(b, ring, place * B_NUMBERS, B_STRIDE, BY_COLUMNS);
                place = (place + 1) & ring_mask;
                [[unroll]] for (uint i = 0; i < SUMS; i++)
                    c[i] = coopMatMulAdd(a[i], b, c[i]);
            }
        }

        if (subgroupElect())
            checksum += count;
        [[unroll]] for (uint i = 0; i < SUMS; i++)
            [[unroll]] for (int element = 0; element < c[i].length(); element++)
                checksum += folded(whole_sum(floatBitsToUint(c[i][element])));
    }
    atomicAdd(checksum_of[gl_WorkGroupID.x], checksum);
}
