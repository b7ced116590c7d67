/* Running a kernel whose wrong output, or whose refusal by the driver, is itself the result. */
#pragma once

#include "probes/common/probe.h"

/* In order of weight. */
enum grade { GRADE_PASSED, GRADE_TOO_SMALL, GRADE_FAILED_ONCE, GRADE_FAILED };

/* Zero is a pass in no trials, to which others can be added. */
struct tally {
    enum grade grade;
    uint64_t trials;
    bool refused; /* the failure was to compile */
    const char *witness;
};

struct experiment {
    const char *name; /* begins the witness */
    struct gpu_kernel_params kernel;
    /* Runs the kernel once, and says what was wrong, or gives null. Null where compiling is all. */
    const char *(*run)(void *context, struct gpu_kernel *kernel);
    void *context;
    uint32_t repeats;
    /* Optional, for runs that grow as time allows: whether the latest was too small to pass on. */
    const bool *too_small;
};

/* Compiles the kernel and runs it `repeats` times. After a failure it goes on much longer, until
 * a second confirms the first. The last specialization constant is kept for its own use. */
struct tally experiment_run(struct probe *probe, const struct experiment *experiment);

/* Sums the trials, and keeps the first of the weightiest failures. */
void tally_add(struct tally *total, struct tally part);

/* `holds`, `inconclusive` or `violated`. `reason` is that of a violation by wrong output. */
struct trait tally_trait(struct probe *probe, struct tally tally, const char *reason);

/* Tells one build of a kernel from another, since a driver may take one and refuse the other. It
 * names the form that the adapter is given, as in "SPIR-V e45f0f62" or "WGSL 0c1d22ab". */
const char *code_fingerprint(struct probe *probe, const struct gpu_code *code);
