#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "memory.message_passing_fences",
     .meaning =
         "Data in a `coherent` buffer is seen after its flag, with memoryBarrierBuffer on both "
         "sides and the flag an atomic store and load."},
    {.name = "memory.message_passing_model",
     .meaning = "The same with a release store and an acquire load of the Vulkan memory model."},
    {.name = "memory.message_passing_fences_rmw",
     .meaning = "Message passing with fences, where the flag is written and read by "
                "read-modify-writes."},
    {.name = "memory.message_passing_model_rmw",
     .meaning = "Message passing with the memory model, by read-modify-writes."},
    {.name = "memory.message_passing",
     .parts = TRAIT_NAMES("memory.message_passing_fences", "memory.message_passing_model",
                          "memory.message_passing_fences_rmw", "memory.message_passing_model_rmw"),
     .headline = true,
     .meaning = "Data is seen after its flag in each of those idioms that the adapter offers, all "
                "of which our GLSL header can use."},
    {.name = "memory.instances_per_second",
     .unit = "instances/s",
     .better = BETTER_HIGHER,
     .varies = true,
     .meaning = "The rate at which the message-passing test runs."},
    {.name = "memory.coherence",
     .meaning = "All workgroups see the atomic writes to one word in the same order, and never an "
                "older after a newer."},
    {.name = "memory.unfenced_reorderings",
     .unit = "per million",
     .better = BETTER_NEITHER,
     .varies = true,
     .meaning = "How often a flag is seen before its data with no ordering at all; above zero, it "
                "shows that these tests can see a reordering here."},
    {.name = "memory.one_word",
     .meaning = "In WGSL, a flag and its data that share one atomic word reach another workgroup "
                "intact."},
    {.name = "memory.storage_barrier_atomic",
     .meaning =
         "In WGSL, data in another atomic word is seen after its flag, with storageBarrier() "
         "on both sides. WGSL does not promise this."},
    {.name = "memory.storage_barrier_plain", .meaning = "The same for data that is not atomic."},
};

const struct family memory_family = {
    .name = "memory",
    .summary = "whether writes reach other workgroups, and in order",
    .version = 3,
    .prerequisites = {"loop", "timing", "occupancy"},
    FAMILY_TRAITS(traits),
};
