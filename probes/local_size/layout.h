/* The buffers of a headcount, shared by the host and the kernels: see headcount.h. */
#ifndef LOCAL_SIZE_LAYOUT_H
#define LOCAL_SIZE_LAYOUT_H

#include "common.h"

#define FACTOR_WORDS 256u

struct headcount_push {
    u32 records; /* how many to fill; any further invocation marks the record after them */
    u32 steps;   /* of each invocation's work */
};

/* One for each invocation, by workgroup and then by gl_LocalInvocationIndex. */
struct headcount_record {
    u32 runs; /* counted up from the sentinel */
    u32 invocation_ids, workgroup_ids;
    u32 result;
};

FUNCTION u32 fold_ids(u32 folded, u32 x, u32 y, u32 z)
{
    return advance(advance(advance(folded + x) + y) + z);
}

/* The work is that of a matrix multiply: a row by y, a column by x, and a batch by z. */
FUNCTION u32 row_factor(u32 y, u32 z, u32 step)
{
    return (y * 7u + z * 61u + step) % FACTOR_WORDS;
}

FUNCTION u32 column_factor(u32 x, u32 step)
{
    return (step * 37u + x) % FACTOR_WORDS;
}

#endif
