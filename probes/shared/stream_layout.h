/* What the host and the throughput kernels agree on: sizes, push constants and data. */
#include "common.h"

/* A workgroup runs a number of rounds. In a round, each invocation moves ROUND_WORDS words. */
#define STREAM_LANES 128u
#define ROUND_WORDS 32u
#define STREAM_MOST_WORKGROUPS 65535u

/* The atomic kernel spreads a round's additions over so many counters. */
#define STREAM_COUNTERS 4u

/* What decides an address is pushed, so that no compiler can tell which accesses meet. */
struct stream_push {
    u32 seed;      /* odd */
    u32 lane_mask; /* invocations that agree in these bits use the same addresses */
    u32 turn;      /* the places that a reading invocation moves on by in each round */
    u32 stride;    /* in elements, from one place to the next */
};

/* The word at `index` of the array that is read. */
FUNCTION u32 stream_datum(u32 seed, u32 index)
{
    return advance(seed + index) ^ seed;
}

/* What an invocation writes as a `word` of its first round. Each later round adds the seed. */
FUNCTION u32 stream_written(u32 lane, u32 word)
{
    return lane + word * 0x01000193u;
}
