#ifndef NUMERIC_LAYOUT_H
#define NUMERIC_LAYOUT_H
#include "common.h"

/* The grid of every kernel but the matrices'. Every adapter allows this local size. */
#define NUMERIC_LANES 128u
#define NUMERIC_WORKGROUPS 4u
#define NUMERIC_INVOCATIONS (NUMERIC_LANES * NUMERIC_WORKGROUPS)

/* Where a lane puts a field of its own; see moves.glsl. */
FUNCTION u32 moved_to(u32 lane, u32 field)
{
    return (lane + 1u + 13u * field) % NUMERIC_LANES;
}

/* A chain is a pair of numbers, each of which is in turn multiplied and added to the other. Chains
 * have only so many different starts, for the host to follow. */
#define CHAIN_STARTS 4u

/* WGSL cannot ask for a loop to be unrolled, so its counts are fixed and the translator does it. */
#define WGSL_CHAINS 4u
#define WGSL_STEPS 31u

struct chain_push {
    u32 seed;
    u32 forward, backward; /* the two factors */
};

FUNCTION u32 chain_start(u32 seed, u32 chain, u32 side)
{
    return seed * (4u * (chain % CHAIN_STARTS) + 2u * side + 1u);
}

/* A chain of floats starts from two bytes: as two components, or as this one number. */
FUNCTION u32 float_chain_word(u32 low, u32 high)
{
    return low + 1024u * high;
}

#endif
