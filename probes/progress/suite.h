/* Runs a suite of the user's own litmus tests. */
#pragma once

#include "litmus/plan.h"
#include "litmus/program.h"
#include "probes/run.h"

struct suite_params {
    struct gpu *gpu;
    struct litmus_plan plan;
    const struct litmus_program *programs;
    size_t count;
    void (*on_result)(const struct litmus_result *result); /* for each program, in order */
};

/* Runs the probes that its budgets depend on first. It stops early, with `doubt` set to a static
 * text, where the tests could not be run safely. The failure is as that of probe_run(). */
enum failure suite_run(const struct suite_params *params, const char **doubt);

/* The doubts that the plan's `workgroups` can settle: by being given, and by being fewer. */
extern const char suite_lacks_occupancy[], suite_too_slow[];
