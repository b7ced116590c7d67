#include "probes/catalogue.h"

#define STRESS_SCAN                                                                                \
    "This is a stress test, in which one lane of each workgroup looks back one tile at a time. "   \
    "It does not show how fast a tuned scan is. The wait-free kernel is the same with no "         \
    "look-back at all."

static const struct trait_declaration traits[] = {
    {.name = "progress.obe",
     .headline = true,
     .meaning = "A workgroup that has started keeps running, so it is safe to wait for one that is "
                "known to have started."},
    {.name = "progress.hsa",
     .headline = true,
     .meaning = "The unfinished workgroup with the lowest ID keeps running, so it is safe to wait "
                "for a lower ID."},
    {.name = "progress.hsa_obe",
     .weaker = TRAIT_NAMES("progress.obe", "progress.hsa"),
     .meaning = "Both of those, in one program."},
    {.name = "progress.lobe",
     .weaker = TRAIT_NAMES("progress.hsa_obe", "progress.obe", "progress.hsa"),
     .meaning = "Every workgroup up to the highest ID that has started keeps running."},
    {.name = "progress.fair",
     .weaker = TRAIT_NAMES("progress.lobe", "progress.hsa_obe", "progress.obe", "progress.hsa"),
     .meaning = "Every workgroup gets to run while others wait, however many there are; no known "
                "adapter offers this."},
    {.name = "progress.mutex",
     .headline = true,
     .meaning =
         "A compare-and-swap lock that many workgroups fight over is passed on, and protects "
         "its data."},
    {.name = "progress.work_queue",
     .meaning =
         "Discovered workgroups drain a queue whose tasks add more, and each task runs once."},
    {.name = "progress.queue_leader",
     .meaning = "A work queue drains without occupancy discovery when one invocation of each "
                "workgroup spins for the next task while the others wait at a barrier()."},
    {.name = "progress.queue_batched",
     .meaning = "A work queue drains without occupancy discovery when each workgroup claims "
                "several slots and polls them in a loop that has barriers in it."},
    {.name = "progress.lookback_by_ticket",
     .meaning =
         "A decoupled look-back scan whose tiles are handed out by an atomic counter is right "
         "and does not crawl."},
    {.name = "progress.lookback_by_ticket_ns",
     .title = "Stress scan by ticket",
     .caveat = STRESS_SCAN,
     .unit = "ns",
     .better = BETTER_LOWER,
     .varies = true,
     .meaning = "The median time of that scan; the series adds the worst, and both for a wait-free "
                "kernel of the same size."},
    {.name = "progress.lookback_packed",
     .meaning =
         "That scan also works with flag and sum in one atomic word and no fence, as WGSL needs."},
    {.name = "progress.lookback_by_id",
     .stricter_since = 2,
     .meaning =
         "The scan is right and does not crawl when a workgroup's ID is its tile, whether fenced, "
         "packed or without a barrier()."},
    {.name = "progress.lookback_by_id_ns",
     .stricter_since = 2,
     .title = "Stress scan by ID",
     .caveat = STRESS_SCAN,
     .unit = "ns",
     .better = BETTER_LOWER,
     .varies = true,
     .meaning = "The median time of the scan by ID, with the same series."},
    {.name = "progress.obe_across_barrier",
     .stricter_since = 2,
     .meaning = "A started workgroup also keeps running through its own barrier() while others, "
                "undiscovered, spin before their first."},
    {.name = "progress.subgroups_independent",
     .meaning = "The subgroups of one workgroup can share a spin lock, and wait for each other."},
    {.name = "progress.lanes_independent",
     .meaning = "The lanes of one subgroup can share a spin lock, and wait for each other."},
};

const struct family progress_family = {
    .name = "progress",
    .summary = "who may spin-wait for whom",
    .version = 2,
    .prerequisites = {"loop", "timing", "fence", "occupancy"},
    FAMILY_TRAITS(traits),
};
