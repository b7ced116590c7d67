/* Running a kernel that checks shared memory (see check.glsl), and judging what it records. */
#pragma once

#include "probes/common/experiment.h"

#include "check_layout.h"

struct check {
    struct gpu_kernel_params kernel;
    uint32_t argument;        /* pushed */
    const char *const *steps; /* what each comparison is of, up to the first null */
    /* The kernel is at an advertised limit, so one that does not run is the fault being sought,
     * and not an error. */
    bool at_limit;
};

struct gpu_buffer *check_buffer(struct probe *probe);

/*
 * Runs the check several times, with more workgroups each time. `record` is from check_buffer(),
 * and `name` is put at the start of any witness.
 */
struct tally check_run(struct probe *probe, struct gpu_buffer *record, const struct check *check,
                       const char *name);

/* Describes what the record shows to be wrong, or returns null if nothing is. */
const char *check_judge(const struct check *check, const struct check_record *record,
                        uint32_t invocations, struct arena *arena);
