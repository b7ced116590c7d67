/* How to run a suite on an adapter, and what comes of each test. */
#pragma once

#include "litmus/mapping.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    LITMUS_GRID_MULTIPLE = 12,      /* a multiple of every possible number of threads */
    LITMUS_MOST_WORKGROUPS = 65532, /* the largest such grid that every adapter takes */
};

struct litmus_plan {
    unsigned mappings; /* bit N for mapping N; MAPPING_LANES goes with no other */
    uint32_t iterations;
    uint32_t workgroups; /* zero to size the grid from occupancy */
    bool separate;       /* keep a driver from merging workgroups */
    uint32_t seed;
};

struct litmus_result {
    uint32_t stalls[MAPPING_COUNT]; /* iterations that ran out of the short budget */
    unsigned confirmed; /* a bit for each mapping that also stalled on the long budget */
    /* Of the run so far. */
    uint32_t workgroups;
    double longest_submission_ns;
};

/* The weak models, as LITMUS_BIT()s, that the confirmed stalls of a test violate. */
unsigned litmus_violations(unsigned verdicts, const struct litmus_result *result);
