#include "probes/catalogue.h"

static const struct trait_declaration traits[] = {
    {.name = "subgroup.width",
     .title = "Subgroup width",
     .unit = "lanes",
     .better = BETTER_NEITHER,
     .headline = true,
     .meaning =
         "The lanes that really run together in a light kernel; the series has other kernels."},
    {.name = "subgroup.width_as_advertised",
     .headline = true,
     .meaning = "Without size control, every subgroup was full and as wide as the property and "
                "gl_SubgroupSize say, in light and heavy kernels. In a 1D workgroup, its lanes "
                "were consecutive invocations."},
    {.name = "subgroup.size_control",
     .meaning = "A kernel that asks for full subgroups of an offered size gets them."},
    {.name = "subgroup.basic",
     .meaning = "The lane and subgroup IDs are consistent, and the first active lane is elected."},
    {.name = "subgroup.barriers",
     .meaning = "A subgroup barrier orders shared memory, and holds up no other subgroup."},
    {.name = "subgroup.vote", .meaning = "The all, any and all-equal votes are right."},
    {.name = "subgroup.integer_arithmetic",
     .meaning = "Reductions, and scans of sums and products, are right on integers."},
    {.name = "subgroup.float_arithmetic",
     .meaning = "Reductions, and scans of sums and products, are right on floats."},
    {.name = "subgroup.other_scans", .meaning = "Minimum, maximum and bitwise scans are right."},
    {.name = "subgroup.ballot",
     .meaning = "Ballots, their counts and masks, and broadcasts are right."},
    {.name = "subgroup.shuffle",
     .meaning = "Shuffles are right, of scalars and of vec4 in a loop."},
    {.name = "subgroup.shuffle_relative", .meaning = "Shuffles up and down are right."},
    {.name = "subgroup.clustered",
     .meaning = "Reductions over clusters of 2 to 16 lanes are right."},
    {.name = "subgroup.quad", .meaning = "Quad broadcasts and swaps are right."},
    {.name = "subgroup.operations",
     .parts = TRAIT_NAMES("subgroup.basic", "subgroup.barriers", "subgroup.vote",
                          "subgroup.integer_arithmetic", "subgroup.float_arithmetic",
                          "subgroup.other_scans", "subgroup.ballot", "subgroup.shuffle",
                          "subgroup.shuffle_relative", "subgroup.clustered", "subgroup.quad"),
     .headline = true,
     .meaning = "Every advertised class of operation compiles, and agrees with the CPU over the "
                "active lanes."},
};

const struct family subgroup_family = {
    .name = "subgroup",
    .summary = "how wide subgroups are, and whether their operations work",
    .version = 2,
    .prerequisites = {"loop"},
    FAMILY_TRAITS(traits),
};
