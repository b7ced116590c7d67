#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "float32.gflops",
     .title = "32-bit arithmetic",
     .unit = "GFLOP/s",
     .better = BETTER_HIGHER,
     .varies = true,
     .meaning = "How fast the whole adapter multiplies and adds 32-bit floats."},
};

const struct family float32_family = {
    .name = "float32",
    .summary = "how fast 32-bit arithmetic is, to compare narrower kinds with",
    .version = 1,
    .prerequisites = {"loop", "timing"},
    .optional = true, /* Only the speedups need it. */
    FAMILY_TRAITS(traits),
};
