#ifndef PROGRESS_LAYOUT_H
#define PROGRESS_LAYOUT_H

#include "common.h"
#include "litmus/mapping.h" /* The interpreter's variants. */

/* chain.comp's variants: whom each workgroup waits for. */
#define CHAIN_LOWER_ID 0u
#define CHAIN_HIGHER_ID 1u
#define CHAIN_STARTED 2u

/* A chain's links are passed one at a time, so a large grid is several chains, interleaved. */
FUNCTION u32 chain_stride(u32 workgroups)
{
    return workgroups / 8192u + 1u;
}

/* queue.comp */
#define QUEUE_TASKS_PER_WORKGROUP 4u
#define QUEUE_TASK_WORDS 3u

/* tree.glsl. A workgroup has an invocation for each child of each task in a batch. */
#define TREE_FAN_OUT 8u
#define TREE_BATCH 8u
#define TREE_TASKS_PER_WORKGROUP 16u
#define TREE_TASK_WORDS 2u

/* lookback.glsl's variants: how a workgroup gets its tile. */
#define LOOKBACK_BY_ID 0u
#define LOOKBACK_BY_TICKET 1u
#define LOOKBACK_WORDS 3u

/* lock.comp's variants: who contends. */
#define LOCK_SUBGROUPS 0u
#define LOCK_LANES 1u
#define LOCK_WORDS 3u

/* Where an instruction's fields start in its 16 bits. The location is at 0. */
#define INSTRUCTION_CHECK 2u
#define INSTRUCTION_JUMP 5u
#define INSTRUCTION_STORES 9u
#define INSTRUCTION_EXCHANGE 10u

struct packed_test {
    u32 code[16]; /* four words to a thread */
    u32 lengths;  /* a byte to a thread */
    u32 threads, locations;
    u32 multiplier, offset; /* of the shuffle */
};

#endif
