/* The layout of the buffer, shared by the host and blocks.comp. */
#include "common.h"

/*
 * Each workgroup reads one block of the buffer. Each invocation makes BLOCK_LOADS loads of 16
 * bytes.
 */
#define BLOCK_LANES 128u
#define BLOCK_LOADS 16u
#define BLOCK_WORDS (BLOCK_LANES * BLOCK_LOADS * 4u)

/* Workgroups are dispatched in rows, as one axis may hold only 65,535. */
#define ROW_BLOCKS 16u

/* Workgroups are spread over this many checksums, so that they seldom wait for each other. */
#define CHECKSUMS 256u

struct block_push {
    u32 seed;       /* odd; the word at an index holds the index times this */
    u32 first;      /* the block of the first workgroup */
    u32 block_mask; /* later ones wrap round the buffer */
};
