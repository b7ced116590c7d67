/* Judging timestamps against the host's clock. */
#pragma once

#include "probes/common/probe.h"

struct timing_sample {
    double started_ns, ended_ns; /* by the host's clock, around the submission */
    struct gpu_time time;
    double resolution_ns; /* of the host's clock */
};

/* The timestamps' span as a share of the host's, at which their rate counts as right. */
#define TIMING_AGREEMENT 0.9

bool timing_agrees(const struct timing_sample *sample);

/* Where no span agrees with the host, the samples must include a rest that is longer than their
 * submissions. Only that tells a slow counter from one that stops soon after its work. */
struct trait timing_judge(const struct timing_sample *samples, uint32_t count, struct arena *arena);
