/* A physical device: what the driver says of it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "gpu/numeric.h"
#include "gpu/vulkan/api.h"
#include "report/adapter.h"

/* An instance, which may be an application's own. */
struct vulkan_instance {
    VkInstance handle;
    uint32_t api_version; /* that it was created for; zero is 1.0, as in VkApplicationInfo */
    PFN_vkGetInstanceProcAddr get_proc_addr;
};

struct vulkan_physical {
    struct adapter adapter;
    const char **layers; /* the names of those between this process and the driver, up to a null */
    const char *build;   /* changes with the driver's compiler, whatever its version says */
    bool has_drm_card;
    int64_t drm_card; /* N in Linux's /dev/dri/cardN */

    struct instance_functions vk;
    VkPhysicalDevice handle;
    uint32_t api_version; /* the lower of the instance's and its own */
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceSubgroupProperties subgroups;
    struct gpu_numerics numeric;
    VkExtensionProperties *extensions;
    uint32_t extension_count;
    VkQueueFamilyProperties *queue_families;
    uint32_t queue_family_count;
};

/* Describes a physical device without creating a logical one. Its text is as the driver gave it,
 * and lives in the arena. Fails with ERROR_NO_ADAPTER if the instance is older than Vulkan 1.1. */
MUST_CHECK bool vulkan_physical_init(struct vulkan_physical *physical,
                                     const struct vulkan_instance *instance,
                                     VkPhysicalDevice handle, struct arena *arena,
                                     struct error *error);

bool vulkan_physical_has(const struct vulkan_physical *physical, const char *extension);
