#include "probes/catalogue.h"

#define RATE(type, what) .title = (what), .unit = (type), .better = BETTER_HIGHER, .varies = true
#define SPEEDUP                                                                                    \
    .unit = "times", .better = BETTER_NEITHER, .varies = true,                                     \
    .meaning = "That rate divided by float32.gflops. Near 1 or below, the driver probably "        \
               "emulates these matrices."

static const struct trait_declaration traits[] = {
    {.name = "cooperative_matrix.float16",
     .meaning = "Every advertised shape that multiplies 16-bit floats is right."},
    {.name = "cooperative_matrix.bfloat16",
     .meaning = "Every advertised shape that multiplies bfloat16 numbers is right."},
    {.name = "cooperative_matrix.float8",
     .meaning = "Every advertised shape that multiplies 8-bit floats is right."},
    {.name = "cooperative_matrix.float32",
     .meaning = "Every advertised shape that multiplies 32-bit floats is right."},
    {.name = "cooperative_matrix.integer",
     .meaning = "Every advertised shape that multiplies integers is right, and wraps or saturates "
                "as it should."},
    {.name = "cooperative_matrix.correct",
     .parts = TRAIT_NAMES("cooperative_matrix.float16", "cooperative_matrix.bfloat16",
                          "cooperative_matrix.float8", "cooperative_matrix.float32",
                          "cooperative_matrix.integer"),
     .meaning = "The adapter advertises cooperative matrices, and every shape agrees with the CPU, "
                "in both layouts, from buffers and from shared memory."},
    {.name = "cooperative_matrix.float16_gflops",
     RATE("GFLOP/s", "16-bit float matrices"),
     .meaning =
         "How fast the whole adapter multiplies matrices of 16-bit floats into 32-bit sums."},
    {.name = "cooperative_matrix.float16_speedup", SPEEDUP},
    {.name = "cooperative_matrix.bfloat16_gflops",
     RATE("GFLOP/s", "bfloat16 matrices"),
     .meaning = "How fast the whole adapter multiplies matrices of bfloat16 into 32-bit sums."},
    {.name = "cooperative_matrix.bfloat16_speedup", SPEEDUP},
    {.name = "cooperative_matrix.int8_gops",
     RATE("GOP/s", "8-bit integer matrices"),
     .meaning = "How fast the whole adapter multiplies matrices of signed bytes into 32-bit sums."},
    {.name = "cooperative_matrix.int8_speedup", SPEEDUP},
};

const struct family cooperative_matrix_family = {
    .name = "cooperative_matrix",
    .summary = "whether cooperative matrices give right results, and what they gain",
    .version = 1,
    .prerequisites = {"loop", "float32"},
    FAMILY_TRAITS(traits),
};
