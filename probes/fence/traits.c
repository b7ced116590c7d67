#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "fence.in_branch",
     .meaning = "A memory fence that only one invocation executes leaves barrier() working; locks, "
                "scans and grid barriers all have one."},
};

const struct family fence_family = {
    .name = "fence",
    .summary = "whether a memory fence may stand in a branch",
    .version = 2,
    .prerequisites = {"loop"},
    .optional = true, /* Only the kernels that fence in a branch need it. */
    FAMILY_TRAITS(traits),
};
