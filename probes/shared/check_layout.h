/* The buffers of the kernels that check shared memory, shared with the host. */
#ifndef CHECK_LAYOUT_H
#define CHECK_LAYOUT_H

#include "common.h"

/* A checking kernel compares what it gets through shared memory with what it works out alone. Its
 * comparisons are numbered as steps, below 32. */
struct check_mismatch {
    u32 workgroup, lane, step, found, expected;
};

struct check_record {
    u32 finished;     /* invocations, counted from GPU_SENTINEL */
    u32 failed;       /* invocations */
    u32 failed_steps; /* a bit for each */
    u32 tickets;      /* for a kernel that needs a counter in a buffer */
#ifdef VULKAN
    check_mismatch first;
#else
    struct check_mismatch first;
#endif
};

struct check_push {
    u32 seed;
    u32 argument; /* the kernel's own */
};

#endif
