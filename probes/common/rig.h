/* Runs kernels built on trial.glsl, with their waits limited by time. See calibration.h first. */
#pragma once

#include "probes/common/observation.h"
#include "probes/common/probe.h"

#include "trial.h"

enum {
    RIG_FIRST_GRID = 4,          /* where every kernel starts */
    RIG_MOST_WORKGROUPS = 65535, /* along one axis, that every adapter must take */
    RIG_FEWEST_SPINS = 2 * GT_CHECKPOINT,
    RIG_MOST_SPINS = 1 << 30,
};

struct launch {
    struct gpu_kernel *kernel;
    uint32_t workgroups;
    uint32_t data_words; /* to zero first */
    bool grid_barrier;   /* so must its counters be */
    /* Keeps the give-up flag and the spent budget of the launch before, so that a whole submission
     * has one budget, and ends at its first stall. */
    bool continues;
    uint32_t mode, seed, rounds, variant;
    const void *extra; /* the kernel's TRIAL_PUSH */
    size_t extra_bytes;
    struct competitor *competitor; /* optional */
};

struct rig {
    struct probe *probe;
    struct gpu_buffer *state, *data;
    struct gpu_buffer *plain; /* optional: binding 2, zeroed as far as half of the data is */
    /* Trials run on the first; what goes wrong in them is repeated on the second. */
    struct budget trial_budget, confirming_budget;
    unsigned stalls_needed;
    double linger_ns;
    const char *doubt; /* why calibration failed, if the adapter did not */

    struct gpu_kernel *calibrated_kernel;
    uint32_t calibrated_workgroups;
    double calibration_ns; /* the time of its latest dispatch */
    double spin_ns;        /* of one waiter */
    double checkpoint_ns;  /* of all waiters together */
    bool contended;        /* the latest growth of the grid made spins slower */
};

void rig_init(struct rig *rig, struct probe *probe, size_t data_words);

/* How long a workgroup waits for company that it can do without. Briefly does on an idle host, and
 * fully is the default. */
void rig_linger_briefly(struct rig *rig);
void rig_linger_fully(struct rig *rig);

/* The host's scheduler cannot part the lanes of a subgroup, so there a GPU's budgets do. */
void rig_wait_within_subgroup(struct rig *rig);

/* `constants` start at specialization constant 4, and may be null. */
struct gpu_kernel *rig_kernel(struct probe *probe, const struct gpu_code *code, uint32_t local_size,
                              const uint32_t constants[2]);

/* The local size at which a driver may merge workgroups into one SIMD group. */
uint32_t rig_narrow_local_size(const struct probe *probe);

/* About how many workgroups of this local size run at once, from the occupancy probe. */
uint32_t rig_resident_workgroups(const struct probe *probe, uint32_t local_size);

/* The most spins that one wait may have, and a count made whole and kept within `most`. */
uint32_t rig_most_spins(const struct rig *rig);
uint32_t rig_spins(double count, uint32_t most);

/* The budget in spins. */
struct trial rig_limits(const struct rig *rig, struct budget budget);

/* Whether the confirming budget comes to so many spins, and no more than loops allow, that a stall
 * means something. */
bool rig_can_confirm(const struct rig *rig);

/* Whether the kernel's MODE_WAIT_FREE is so quick that running out of budget must mean waiting. */
bool rig_wait_free_is_fast(struct rig *rig, struct launch launch);

/* For many launches in one submission: record each, submit, and read each one's observation. */
const uint32_t *rig_record(struct rig *rig, const struct launch *launch, struct budget budget);
struct observation rig_observation(struct rig *rig, const uint32_t *state, uint32_t workgroups);

/* One launch in a submission of its own, limited in spins or in time. */
struct observation rig_run_limited(struct rig *rig, const struct launch *launch,
                                   struct trial limits);
struct observation rig_run(struct rig *rig, const struct launch *launch, struct budget budget);

/* The same on the confirming budget, as a sample for measure(). */
struct observation rig_time(struct rig *rig, const struct launch *launch, struct gpu_time *time);

/* confirm(), by repeating this launch on the confirming budget. A kernel whose crawl counts must
 * offer MODE_WAIT_FREE. */
enum retrial rig_confirm(struct rig *rig, const struct launch *launch, bool crawl_counts,
                         struct observation *suspect);
