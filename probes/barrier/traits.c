#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "barrier.grid",
     .headline = true,
     .meaning =
         "The barrier of our GLSL header, among discovered workgroups, ends and carries every "
         "invocation's data to the others."},
    {.name = "barrier.latency_ns",
     .title = "Grid barrier",
     .unit = "ns",
     .better = BETTER_LOWER,
     .varies = true,
     .headline = true,
     .meaning = "One round of that barrier at full occupancy, with each workgroup writing a word "
                "and checking its neighbour's."},
    {.name = "barrier.dispatch_latency_ns",
     .title = "New dispatch",
     .unit = "ns",
     .better = BETTER_LOWER,
     .varies = true,
     .headline = true,
     .meaning = "The same round as a new dispatch after a pipeline barrier, which is the portable "
                "way."},
    {.name = "barrier.storage_barrier",
     .meaning = "In WGSL, the grid barrier's storageBarrier() makes atomic words from before it "
                "visible at once. WGSL does not promise this."},
};

const struct family barrier_family = {
    .name = "barrier",
    .summary = "whether a barrier across workgroups works, and what it saves",
    .version = 2,
    .prerequisites = {"loop", "timing", "fence", "occupancy"},
    FAMILY_TRAITS(traits),
};
