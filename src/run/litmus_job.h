/* Runs a suite of litmus tests on each adapter of a report. */
#pragma once

#include "litmus/scorecard.h"
#include "run/supervisor.h"

struct litmus_job_params {
    struct report *report; /* Its adapters are among the supervisor's. */
    const struct litmus_file *file;
    struct litmus_plan plan;
    /* Called after each test. `done` counts the finished tests of all adapters together. */
    void (*on_test)(void *context, const struct litmus_scorecard *scorecard, size_t done);
    void *context;
};

/* Gives a scorecard for each adapter, in the report's arena. */
struct litmus_scorecard *litmus_job_run(struct supervisor *supervisor,
                                        const struct litmus_job_params *params);
