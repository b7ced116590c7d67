#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "shared_ops.barrier_in_loop",
     .meaning = "Barriers inside loops, nested and in uniform branches, order the shared stores "
                "and loads around them."},
    {.name = "shared_ops.broadcast",
     .meaning = "A value that one invocation gets from an atomic and stores in a shared variable "
                "reaches all the others after a barrier."},
    {.name = "shared_ops.reduction",
     .meaning = "A tree reduction and a prefix sum in shared memory give the right totals."},
    {.name = "shared_ops.atomics",
     .meaning = "Every 32-bit integer atomic operation on shared memory has the right effect and "
                "returns the right value."},
    {.name = "shared_ops.specialized_arrays",
     .meaning = "Shared arrays sized by specialization constants, and by expressions and "
                "selections of them, have the right lengths and do not overlap."},
    {.name = "shared_ops.zero_initialization",
     .meaning = "Shared memory that the driver is asked to zero starts as zero, and the zeroing "
                "does not overwrite early stores."},
    {.name = "shared_ops.vector_components",
     .meaning = "Stores to single components of a shared vector, between the barriers of a loop, "
                "are all kept and leave the other components alone."},
    {.name = "shared_ops.padded_arrays",
     .meaning = "Shared arrays of vec3, and of structs with padding, read back right when they "
                "fill all the advertised shared memory."},
};

const struct family shared_ops_family = {
    .name = "shared_ops",
    .summary = "whether barriers, atomics and other uses of shared memory give right answers",
    .version = 1,
    .prerequisites = {"loop"},
    FAMILY_TRAITS(traits),
};
