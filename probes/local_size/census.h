/* Running a local size, and accounting for every invocation. */
#pragma once

#include "probes/common/experiment.h"
#include "probes/local_size/judge.h"

struct census {
    struct probe *probe;
    struct census_plan plan;
    struct census_record *expected;
    uint32_t factors[FACTOR_WORDS];
    struct gpu_buffer *record_buffer, *factor_buffer, *argument_buffer;
    struct gpu_kernel *argument_writer;
    uint32_t indirect_runs;
    double latest_ns;
    bool ran_alone;        /* the latest direct dispatch was of one workgroup */
    bool left_trace;       /* the latest dispatch */
    struct tally compiled; /* every kernel so far */
};

void census_init(struct census *census, struct probe *probe);

/* Starts compiling a kernel that will be wanted. */
void census_prepare(struct census *census, enum load load, struct extent local_size);

struct tally census_take(struct census *census, enum load load, struct extent local_size,
                         uint32_t repeats);

/* A light census by indirect dispatch, with new counts each time. */
struct tally census_take_indirect(struct census *census, struct extent local_size,
                                  uint32_t repeats);
