/* A physical device: what the driver says of it. Private to this folder. */
#pragma once

#include "base/arena.h"
#include "gpu/instance.h"

#include <volk.h>

/* The headers name this extension only in their beta part. */
#define PORTABILITY_SUBSET "VK_KHR_portability_subset"

/* Ubuntu 22.04's headers are older than these. */
#define PORTABILITY_ENUMERATION "VK_KHR_portability_enumeration"
#define ENUMERATE_PORTABILITY_BIT 1u
#define DRIVER_ID_DOZEN 23

struct physical {
    VkPhysicalDevice handle;
    uint32_t api_version; /* the lower of the instance's and its own */
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkExtensionProperties *extensions;
    uint32_t extension_count;
    VkQueueFamilyProperties *queue_families;
    uint32_t queue_family_count;
    const char **layers;
    struct adapter adapter;
};

struct gpu_instance {
    VkInstance handle;
    struct physical *physicals;
    uint32_t physical_count;
    struct arena arena;
};

void physical_init(struct physical *physical, VkPhysicalDevice handle, uint32_t instance_version,
                   struct arena *arena);

bool has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name);
bool physical_has(const struct physical *physical, const char *extension);

/* Puts a Vulkan structure into the pNext chain of another. */
void chain(void *head, void *structure);

/* The result's name as the specification spells it. */
const char *result_name(VkResult result);
