/* From one spin-waiting kernel to a verdict: trials on growing grids, then confirmation. */
#pragma once

#include "probes/common/rig.h"

struct campaign {
    const char *what;     /* the kernel in a few words, to open a witness */
    struct launch launch; /* `workgroups` is the largest grid, and the rest is filled in */
    uint32_t words_per_workgroup;
    /* For a kernel with rounds: the most, and the spins that each may fairly take. */
    uint32_t most_rounds, spins_per_round;
    bool fences_in_branch;         /* so it needs fence.in_branch */
    bool crawl_counts;             /* a healthy adapter needs a small part of the budget */
    bool stalls_by_chance;         /* on a CPU it stalls only when two workgroups share a thread */
    bool within_subgroup;          /* lanes wait only for other lanes of their subgroup */
    bool grows_while_fast;         /* the grid grows only while MODE_WAIT_FREE is fast */
    uint32_t least_grid;           /* that must then be reached for a pass */
    struct competitor *competitor; /* optional; runs beside every other trial */

    struct rig rig; /* afterwards, calibrated for `launch`, which is then the last that ran */
};

/* Runs campaigns that test one trait, up to the first violation. */
struct trait campaigns_run(struct probe *probe, struct campaign *campaigns, size_t count);

/* The verdict on two tests of one trait: the worse, or the first of equals, with all trials. */
struct trait trait_combined(struct trait first, struct trait second);

/* The result of a confirmation as a trait. `what` opens the witness. */
struct trait trait_of_retrial(struct probe *probe, enum retrial retrial,
                              const struct observation *observation, const char *what,
                              uint64_t trials);

/* rig_time() for a kernel that has a verdict, which must hear of whatever goes wrong here too. */
struct observation timed_trial(struct rig *rig, const struct launch *launch, struct gpu_time *time,
                               const char *what, struct trait *verdict);
