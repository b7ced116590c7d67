/* The features for narrow numbers. They are declared here by number, since the oldest headers that
 * the project builds with predate several of them. */
#pragma once

#include "base/arena.h"
#include "gpu/gpu.h"
#include "gpu/vulkan/physical.h"

/* The layout of each of their feature structures, none of which has more flags than this. */
struct numeric_structure {
    VkStructureType type;
    void *next;
    VkBool32 flags[4];
};

enum { NUMERIC_STRUCTURES = 8 };

/* What must last until the device is created. */
struct numeric_request {
    struct numeric_structure structures[NUMERIC_STRUCTURES];
};

/* Fills in the physical device's `numeric` and its adapter's advertised features. */
void vulkan_numeric_describe(struct vulkan_physical *physical,
                             const struct vulkan_instance *instance, struct arena *arena);

/* Adds `features`, of enum gpu_numeric, to `info`. `extensions` is its list of names, with room for
 * NUMERIC_STRUCTURES more. */
void vulkan_numeric_enable(const struct vulkan_physical *physical, uint32_t features,
                           struct numeric_request *request, VkDeviceCreateInfo *info,
                           const char **extensions);
