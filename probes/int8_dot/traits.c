#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "int8_dot.products",
     .meaning = "Dot products of four packed bytes, signed or unsigned, are right, at the extreme "
                "values too."},
    {.name = "int8_dot.variants",
     .meaning = "Dot products of signed with unsigned bytes are right, and so are those that "
                "saturate as they add to a sum."},
    {.name = "int8_dot.quantized_multiply",
     .meaning = "A tiled multiply of 4-bit weights by 8-bit activations, made of packed dot "
                "products, is right."},
    {.name = "int8_dot.storage",
     .meaning = "8-bit scalars and vectors in buffers are read and written exactly, and a write "
                "leaves the rest of its word alone."},
    {.name = "int8_dot.shared",
     .meaning = "8-bit scalars and vectors pass through shared memory exactly."},
    {.name = "int8_dot.arithmetic",
     .meaning = "Arithmetic, shifts, packing and conversions on 8-bit integers are right."},
    {.name = "int8_dot.subgroup",
     .meaning = "Subgroup broadcasts, shuffles and reductions of 8-bit integers are right."},
    {.name = "int8_dot.correct",
     .parts = TRAIT_NAMES("int8_dot.products", "int8_dot.variants", "int8_dot.quantized_multiply",
                          "int8_dot.storage", "int8_dot.shared", "int8_dot.arithmetic",
                          "int8_dot.subgroup"),
     .meaning = "The adapter advertises packed dot products, and they and each use of 8-bit "
                "integers that it advertises agree with the CPU."},
    {.name = "int8_dot.gops",
     .title = "Packed dot products",
     .unit = "GOP/s",
     .better = BETTER_HIGHER,
     .varies = true,
     .meaning = "How fast the whole adapter multiplies and adds signed bytes in packed dot "
                "products. Each product is eight operations."},
    {.name = "int8_dot.speedup",
     .unit = "times",
     .better = BETTER_NEITHER,
     .varies = true,
     .meaning = "That rate divided by float32.gflops. Below 1, the driver probably emulates them."},
};

const struct family int8_dot_family = {
    .name = "int8_dot",
    .summary = "whether packed 8-bit dot products give right results, and what they gain",
    .version = 1,
    .prerequisites = {"loop", "float32"},
    FAMILY_TRAITS(traits),
};
