#ifndef MATRIX_LAYOUT_H
#define MATRIX_LAYOUT_H
#include "common.h"

/* A tile is one subgroup's A, B and C. A workgroup has at most so many. */
#define MOST_TILES 4u

/* Each workgroup of products.comp is one case. The two lowest bits of its ID are the layouts. */
#define LAYOUT_CASES 4u
#define FROM_BUFFER 0u
#define FROM_SHARED 1u
#define SPECIAL 2u

/* Buffers and shared memory have every pair of layouts, and these have one each. */
#define C_OF_ZEROS (SPECIAL * LAYOUT_CASES)
#define C_OF_ONE_NUMBER (C_OF_ZEROS + 1u) /* its first */
#define FROM_WORDS (C_OF_ZEROS + 2u)      /* a buffer that is declared as uvec4 */
#define CASES (C_OF_ZEROS + 3u)

/* Zero is by rows, and one by columns. The result has C's layout. */
FUNCTION u32 layout_of(u32 case_index, u32 operand)
{
    return case_index >> operand % 2u & 1u;
}

/* Where one operand's matrices lie, counted in its own numbers. Each has a slot, which begins with
 * a gap. The slots of all tiles by rows come first, and then the same matrices by columns. */
struct placement {
    u32 first;
    u32 gap; /* 16 bytes, the alignment that Vulkan asks for */
    u32 strides[2];
};

struct products_push {
    STRUCT placement placements[3];
    u32 steps; /* the times that the product is added */
};

/* rate.comp goes round so many B. */
#define RING 4u

/* The whole number nearest to a positive sum, from its bits. Those of a small integer are not those
 * of any float from 1/2 to 2^23, so one function serves both types. */
FUNCTION u32 whole_sum(u32 bits)
{
    const u32 exponent = bits >> 23u;
    if (exponent < 126u || exponent > 149u)
        return bits;
    const u32 halves = ((bits & 0x7fffffu) | 0x800000u) >> (149u - exponent);
    return (halves + 1u) >> 1u;
}

/* Mixes an element for the checksum, since in a plain sum errors of both signs would cancel. */
FUNCTION u32 folded(u32 whole)
{
    return whole * whole + whole;
}

#endif
