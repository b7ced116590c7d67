/* Runs litmus tests on the interpreter kernel. */
#pragma once

#include "litmus/checker.h"
#include "litmus/plan.h"
#include "probes/common/rig.h"
#include "probes/progress/layout.h"

enum { ENGINE_MOST_BATCH = 128 };

struct engine {
    struct rig rig;
    struct gpu_kernel *kernel;
    uint32_t workgroups;
    uint32_t fewest_workgroups; /* to which a slow adapter may shrink the grid */
    bool mergeable;
    uint32_t batch; /* how many launches fit in one submission, as far as is known */
};

/* Starts compiling. `workgroups` is rounded down to a multiple, and zero sizes it from the
 * occupancy. An engine for `lanes` runs MAPPING_LANES, and any other runs the rest. */
void engine_init(struct engine *engine, struct probe *probe, uint32_t workgroups, bool mergeable,
                 bool lanes);

/* rig_calibrate(), once before the first launch. */
MUST_CHECK bool engine_calibrate(struct engine *engine);

/* One test under one mapping. `launch` points into `packed`, so it is not to be moved. */
struct engine_launch {
    struct launch launch;
    struct packed_test packed;
};

void engine_prepare(struct engine *engine, struct engine_launch *prepared,
                    const struct litmus_program *program, uint32_t mapping);

/* Runs up to `batch` launches in one submission. With `shared_budget` they have one budget between
 * them, and the observations after the first that did not end well mean nothing. */
MUST_CHECK bool engine_run(struct engine *engine, const struct engine_launch *launches,
                           size_t count, struct budget budget, bool shared_budget,
                           struct observation *observations);
