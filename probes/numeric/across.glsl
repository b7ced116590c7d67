// Passes narrow numbers between the lanes of a subgroup, and sums them. The same operations on
// 32-bit indices tell the host whose numbers each result must be made of. A violation is a result
// that differs from the host's. It has no loop.
//
// The includer defines SCALAR and VECTOR3.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "operate.glsl"

// A vector and a scalar, since compilers pack the one and not the other.
#define BOTH(index, operation, vector, scalar)                                                     \
    results[index * NUMERIC_INVOCATIONS + INVOCATION] =                                            \
        floatBitsToUint(vec4(vec3(operation(vector)), float(operation(scalar))));

#define BROADCAST(value) subgroupBroadcast(value, 0)
#define SHUFFLE(value) subgroupShuffle(value, gl_SubgroupInvocationID / 4 * 4)
#define SHUFFLE_XOR(value) subgroupShuffleXor(value, min(1, gl_SubgroupSize - 1))

void main()
{
    const vec4 any_value = uintBitsToFloat(OPERAND(0)), small = uintBitsToFloat(OPERAND(1));
    const VECTOR3 a = VECTOR3(any_value.xyz), b = VECTOR3(small.xyz);
    const SCALAR a_scalar = SCALAR(any_value.w), b_scalar = SCALAR(small.w);
    results[INVOCATION] = uvec4(subgroupBroadcastFirst(INVOCATION), BROADCAST(INVOCATION),
                                SHUFFLE(INVOCATION), SHUFFLE_XOR(INVOCATION));
    BOTH(1, subgroupBroadcastFirst, a, a_scalar)
    BOTH(2, BROADCAST, a, a_scalar)
    BOTH(3, SHUFFLE, a, a_scalar)
    BOTH(4, SHUFFLE_XOR, a, a_scalar)
    BOTH(5, subgroupAdd, b, b_scalar)
    BOTH(6, subgroupMin, b, b_scalar)
    BOTH(7, subgroupMax, a, a_scalar)
}
