/* Vulkan's drivers, and the text of their versions. */
#pragma once

#include "report/identity.h"

#include <stddef.h>

/* The values of VkDriverId that are treated apart somewhere. */
enum driver {
    DRIVER_AMD_PROPRIETARY = 1,
    DRIVER_AMD_OPEN_SOURCE = 2,
    DRIVER_NVIDIA = 4,
    DRIVER_INTEL_WINDOWS = 5,
    DRIVER_IMAGINATION = 7,
    DRIVER_QUALCOMM = 8,
    DRIVER_ARM = 9,
    DRIVER_BROADCOM = 12,
    DRIVER_LLVMPIPE = 13,
    DRIVER_MOLTENVK = 14,
    DRIVER_VENUS = 22,
    DRIVER_DOZEN = 23,
    DRIVER_GFXSTREAM = 29,
};

/*
 * Compares the driver's ID. Without one, as under wgpu, it compares the driver's name, for those
 * drivers whose name never varies.
 */
bool driver_is(const struct identity *identity, enum driver driver);

enum { DOTTED_MAX_PARTS = 6 };

/*
 * The dotted number that a driver's text starts with, perhaps after "Mesa ". AMDVLK's "2023.Q3.1"
 * is read as 2023.3.1, which sorts its releases correctly. In Radeon PRO's "23.Q3.1" the 3 is
 * marked as a quarter, since that driver also has releases that are numbered by month.
 */
struct dotted {
    unsigned long long parts[DOTTED_MAX_PARTS];
    size_t count;
    size_t quarter; /* the index of the part that is a quarter; zero if none is */
    /* What follows "-devel", "-rc", or a packager's "~"; null for a release. */
    const char *preview;
};

/* `text` may be null. */
struct dotted dotted_read(const char *text);
