/*
 * A headcount runs a kernel at one local size, and checks that every invocation ran exactly once,
 * with the right IDs and result. Its load is the work that each invocation does.
 */
#pragma once

#include "probes/common/experiment.h"
#include "probes/local_size/judge.h"

struct headcount {
    struct probe *probe;
    struct headcount_plan plan;
    struct headcount_record *expected;
    uint32_t factors[FACTOR_WORDS];
    struct gpu_buffer *record_buffer, *factor_buffer, *argument_buffer;
    struct gpu_kernel *argument_writer;
    uint32_t indirect_runs;
    double latest_ns;
    bool ran_alone;        /* the latest direct dispatch was of one workgroup */
    bool left_trace;       /* the latest dispatch wrote something */
    struct tally compiled; /* whether each kernel so far compiled */
};

void headcount_init(struct headcount *headcount, struct probe *probe);

/* Starts compiling a kernel that will be wanted. */
void headcount_prepare(struct headcount *headcount, enum load load, struct extent local_size);

struct tally headcount_take(struct headcount *headcount, enum load load, struct extent local_size,
                            uint32_t repeats);

/* A light headcount by indirect dispatch, with new counts each time. */
struct tally headcount_take_indirect(struct headcount *headcount, struct extent local_size,
                                     uint32_t repeats);
