/* What the host asks of count.comp, and what comes back. */
#include "common.h"

/* The kernel runs `outer` times `inner` iterations in nested loops, and then `after` in another. */
struct loop_shape {
    u32 outer, inner, after;
};

struct loop_result {
    u32 iterations;
    u32 state; /* zero, advanced once in each iteration */
};
