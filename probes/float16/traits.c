#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "float16.storage",
     .meaning = "16-bit scalars and vectors in buffers are read and written exactly, and a write "
                "leaves the rest of its word alone."},
    {.name = "float16.shared",
     .meaning = "16-bit scalars and vectors pass through shared memory exactly."},
    {.name = "float16.conversions",
     .meaning = "A 32-bit float narrows to one of its two neighbours in 16 bits, and a 16-bit "
                "float widens exactly."},
    {.name = "float16.arithmetic",
     .meaning = "Arithmetic, integer conversions and common functions on 16-bit floats are right."},
    {.name = "float16.subgroup",
     .meaning = "Subgroup broadcasts, shuffles and reductions of 16-bit floats are right."},
    {.name = "float16.bfloat16",
     .meaning = "bfloat16 numbers are stored in buffers and converted rightly."},
    {.name = "float16.correct",
     .parts = TRAIT_NAMES("float16.storage", "float16.shared", "float16.conversions",
                          "float16.arithmetic", "float16.subgroup"),
     .meaning = "The adapter advertises 16-bit float arithmetic, and each use of such floats that "
                "it advertises agrees with the CPU."},
    {.name = "float16.gflops",
     .title = "16-bit arithmetic",
     .unit = "GFLOP/s",
     .better = BETTER_HIGHER,
     .varies = true,
     .meaning = "How fast the whole adapter multiplies and adds pairs of 16-bit floats."},
    {.name = "float16.speedup",
     .unit = "times",
     .better = BETTER_NEITHER,
     .varies = true,
     .meaning =
         "That rate divided by float32.gflops. At 1 or less, 16-bit floats save only memory."},
};

const struct family float16_family = {
    .name = "float16",
    .summary = "whether 16-bit floats give right results, and what they gain",
    .version = 1,
    .prerequisites = {"loop", "float32"},
    FAMILY_TRAITS(traits),
};
