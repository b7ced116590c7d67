/* The operations under test, listed once for the kernels and for the host's reference.
 *
 * Each is X(expression, operand, combination, span): on every active lane, the expression must give
 * that combination of the operands of the active lanes in the span. It sees its lane's operand as
 * the uint u, the int i, the float f, the bool b and, a byte to a component, the vec4 v. Floats are
 * small whole numbers, so that their results are exact in any order. */
#ifndef SUBGROUP_OPERATIONS_H
#define SUBGROUP_OPERATIONS_H

#include "common.h"

/* clang-format off */

/* Every list begins with this. It shows the host whether the active lanes really ran together. */
#define ELECTION(X) X(!subgroupElect(), ONE, OR, EXCLUSIVE)

#define BASIC_OPERATIONS(X) ELECTION(X)

#define BARRIER_OPERATIONS(X) ELECTION(X) \
    X(share_across_subgroup_barrier(u), WORD, OR, FIRST)

#define VOTE_OPERATIONS(X) ELECTION(X) \
    X(subgroupAll(b), FLAG, AND, ALL) \
    X(subgroupAny(b), FLAG, OR, ALL) \
    X(subgroupAllEqual(u), ONE_OR_TWO, EQUAL, ALL) \
    X(subgroupAllEqual(f), ONE_OR_TWO, EQUAL, ALL)

#define INTEGER_OPERATIONS(X) ELECTION(X) \
    X(subgroupAdd(u), WORD, ADD, ALL) \
    X(subgroupAdd(1), ONE, ADD, ALL) \
    X(subgroupMul(u), ODD, MULTIPLY, ALL) \
    X(subgroupMin(u), WORD, LEAST, ALL) \
    X(subgroupMax(u), WORD, MOST, ALL) \
    X(subgroupMin(i), WORD, SIGNED_LEAST, ALL) \
    X(subgroupMax(i), WORD, SIGNED_MOST, ALL) \
    X(subgroupAnd(u), DENSE, AND, ALL) \
    X(subgroupOr(u), SPARSE, OR, ALL) \
    X(subgroupXor(u), WORD, XOR, ALL) \
    X(subgroupXor(b), FLAG, XOR, ALL) \
    X(subgroupInclusiveAdd(u), WORD, ADD, INCLUSIVE) \
    X(subgroupExclusiveAdd(u), WORD, ADD, EXCLUSIVE) \
    X(subgroupInclusiveMul(u), ODD, MULTIPLY, INCLUSIVE)

#define FLOAT_OPERATIONS(X) ELECTION(X) \
    X(subgroupAdd(f), SMALL, ADD, ALL) \
    X(subgroupMul(f), FACTOR, MULTIPLY, ALL) \
    X(subgroupMin(f), SMALL, SIGNED_LEAST, ALL) \
    X(subgroupMax(f), SMALL, SIGNED_MOST, ALL) \
    X(pack(subgroupAdd(v)), WORD, ADD, ALL) \
    X(subgroupInclusiveAdd(f), SMALL, ADD, INCLUSIVE) \
    X(subgroupExclusiveAdd(f), SMALL, ADD, EXCLUSIVE) \
    X(subgroupExclusiveMul(f), FACTOR, MULTIPLY, EXCLUSIVE)

/* The part of the arithmetic class that Metal cannot express. */
#define SCAN_OPERATIONS(X) ELECTION(X) \
    X(subgroupInclusiveMin(u), WORD, LEAST, INCLUSIVE) \
    X(subgroupExclusiveMax(u), WORD, MOST, EXCLUSIVE) \
    X(subgroupExclusiveMin(i), WORD, SIGNED_LEAST, EXCLUSIVE) \
    X(subgroupInclusiveMax(f), SMALL, SIGNED_MOST, INCLUSIVE) \
    X(subgroupExclusiveAnd(u), DENSE, AND, EXCLUSIVE) \
    X(subgroupInclusiveOr(u), SPARSE, OR, INCLUSIVE) \
    X(subgroupExclusiveXor(u), WORD, XOR, EXCLUSIVE)

#define BALLOT_OPERATIONS(X) ELECTION(X) \
    X(subgroupBallot(b)[gl_SubgroupInvocationID / 32], LANE_BIT, OR, BALLOT_WORD) \
    X(subgroupBallotBitCount(subgroupBallot(b)), FLAG, ADD, ALL) \
    X(subgroupBallotInclusiveBitCount(subgroupBallot(b)), FLAG, ADD, INCLUSIVE) \
    X(subgroupBallotExclusiveBitCount(subgroupBallot(b)), FLAG, ADD, EXCLUSIVE) \
    X(subgroupBallotBitCount(subgroupBallot(b) & gl_SubgroupLtMask), FLAG, ADD, EXCLUSIVE) \
    X(subgroupBallotBitCount(subgroupBallot(b) & gl_SubgroupLeMask), FLAG, ADD, INCLUSIVE) \
    X(subgroupBallotBitCount(subgroupBallot(b) & gl_SubgroupEqMask), FLAG, ADD, SELF) \
    X(subgroupBallotBitCount(subgroupBallot(b) & ~gl_SubgroupGeMask), FLAG, ADD, EXCLUSIVE) \
    X(subgroupBallotBitCount(subgroupBallot(b) & ~gl_SubgroupGtMask), FLAG, ADD, INCLUSIVE) \
    X(subgroupBallotBitExtract(subgroupBallot(b), picked), FLAG, OR, PICKED) \
    X(subgroupInverseBallot(subgroupBallot(b)), FLAG, OR, SELF) \
    X(subgroupBallotFindLSB(subgroupBallot(true)), LANE, LEAST, ALL) \
    X(subgroupBallotFindMSB(subgroupBallot(true)), LANE, MOST, ALL) \
    X(subgroupBroadcastFirst(u), WORD, OR, FIRST) \
    X(subgroupBroadcast(u, 3), WORD, OR, LANE_3)

#define SHUFFLE_OPERATIONS(X) ELECTION(X) \
    X(subgroupShuffle(u, picked), WORD, OR, PICKED) \
    X(subgroupShuffle(f, offset), SMALL, OR, OFFSET) \
    X(subgroupShuffleXor(u, offset), WORD, OR, OFFSET_XOR) \
    X(subgroupShuffleXor(f, 1), SMALL, OR, BESIDE) \
    X(pack(subgroupShuffle(v, picked)), WORD, OR, PICKED) \
    X(pack(sum_by_shuffling_in_a_loop(v)), WORD, ADD, WHOLE_QUAD)

#define RELATIVE_OPERATIONS(X) ELECTION(X) \
    X(subgroupShuffleUp(u, offset), WORD, OR, OFFSET_BELOW) \
    X(subgroupShuffleDown(u, offset), WORD, OR, OFFSET_ABOVE) \
    X(pack(subgroupShuffleDown(v, offset)), WORD, OR, OFFSET_ABOVE)

#define CLUSTERED_OPERATIONS(X) ELECTION(X) \
    X(subgroupClusteredAdd(u, 2), WORD, ADD, CLUSTER_2) \
    X(subgroupClusteredAdd(f, 4), SMALL, ADD, CLUSTER_4) \
    X(subgroupClusteredMul(u, 4), ODD, MULTIPLY, CLUSTER_4) \
    X(subgroupClusteredMin(u, 4), WORD, LEAST, CLUSTER_4) \
    X(subgroupClusteredAnd(u, 4), DENSE, AND, CLUSTER_4) \
    X(subgroupClusteredMax(i, 8), WORD, SIGNED_MOST, CLUSTER_8) \
    X(subgroupClusteredXor(u, 16), WORD, XOR, CLUSTER_16)

#define QUAD_OPERATIONS(X) ELECTION(X) \
    X(subgroupQuadBroadcast(u, 1), WORD, OR, QUAD_LANE_1) \
    X(subgroupQuadSwapHorizontal(u), WORD, OR, BESIDE) \
    X(subgroupQuadSwapVertical(f), SMALL, OR, QUAD_VERTICAL) \
    X(pack(subgroupQuadSwapDiagonal(v)), WORD, OR, QUAD_DIAGONAL)

/* clang-format on */

#define MOST_OPERATIONS 16u

#define OPERAND_WORD 0u
#define OPERAND_ODD 1u
#define OPERAND_SPARSE 2u
#define OPERAND_DENSE 3u
#define OPERAND_SMALL 4u
#define OPERAND_FACTOR 5u
#define OPERAND_FLAG 6u
#define OPERAND_ONE_OR_TWO 7u
#define OPERAND_LANE_BIT 8u
#define OPERAND_LANE 9u
#define OPERAND_ONE 10u

/* A cluster wider than the subgroup is undefined behaviour, so the kernel leaves it out. */
#define SPAN_CLUSTER_2 2u
#define SPAN_CLUSTER_4 4u
#define SPAN_CLUSTER_8 8u
#define SPAN_CLUSTER_16 16u
#define SPAN_ALL 17u
#define SPAN_INCLUSIVE 18u
#define SPAN_EXCLUSIVE 19u
#define SPAN_BALLOT_WORD 20u
/* From here on, the result is undefined unless the whole span is active. */
#define SPAN_WHOLE_QUAD 21u
#define SPAN_SELF 22u
#define SPAN_FIRST 23u
#define SPAN_LANE_3 24u
#define SPAN_PICKED 25u
#define SPAN_OFFSET 26u
#define SPAN_OFFSET_XOR 27u
#define SPAN_OFFSET_BELOW 28u
#define SPAN_OFFSET_ABOVE 29u
#define SPAN_BESIDE 30u
#define SPAN_QUAD_LANE_1 31u
#define SPAN_QUAD_VERTICAL 32u
#define SPAN_QUAD_DIAGONAL 33u

/* What an invocation is given. */
struct lane_input {
    u32 word;
    u32 flag;   /* 0 or 1 */
    u32 rounds; /* how many rounds it stays in the loop */
};

/*
 * Where an invocation says it is. Its results are in another buffer, by round and then by
 * operation.
 */
struct lane_place {
    u32 subgroup, lane, size;
};

FUNCTION u32 result_index(u32 invocation, u32 rounds, u32 turn)
{
    return (invocation * rounds + turn) * MOST_OPERATIONS;
}

FUNCTION u32 word_in_round(u32 word, u32 turn)
{
    return word * (2u * turn + 1u);
}

/* A lane that differs from one invocation to the next. */
FUNCTION u32 picked_lane(u32 word, u32 size)
{
    return (word >> 20u) % size;
}

/* A distance that is the same across a workgroup. */
FUNCTION u32 lane_offset(u32 workgroup, u32 turn, u32 size)
{
    return (5u * workgroup + 11u * turn) % size;
}

/* No branch here may depend on the lane: in a loop that some lanes have left, nothing makes the
 * rest meet again before the operation. */
FUNCTION u32 operand(u32 kind, u32 word, u32 flag, u32 lane)
{
    switch (kind) {
    case OPERAND_ODD:
        return word | 1u;
    case OPERAND_SPARSE:
        return 1u << (word >> 27u);
    case OPERAND_DENSE:
        return ~(1u << (word >> 27u));
    case OPERAND_SMALL:
        return (word >> 22u) - 512u;
    case OPERAND_FACTOR: /* 1 or -1, doubled in too few lanes to overflow */
        return ((word >> 30u & 2u) - 1u) << ((word >> 30u) & (1u >> (lane % 5u)));
    case OPERAND_FLAG:
        return flag;
    case OPERAND_ONE_OR_TWO:
        return flag + 1u;
    case OPERAND_LANE_BIT:
        return flag << (lane % 32u);
    case OPERAND_LANE:
        return lane;
    case OPERAND_ONE:
        return 1u;
    default:
        return word;
    }
}

#endif
