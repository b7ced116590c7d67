/* libgputraits for a Vulkan adapter. */
#ifndef GPUTRAITS_VULKAN_H
#define GPUTRAITS_VULKAN_H

#include "gputraits.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle for gputraits_ask(), which the caller ends with gputraits_close() before it destroys the
 * instance. Opening creates no device and touches no file. Any thread may call it.
 *
 * The library calls Vulkan only through `get_proc_addr`, which is your vkGetInstanceProcAddr.
 * `api_version` is the one in the instance's VkApplicationInfo, and must be 1.1 or later. `options`
 * may be null.
 *
 * The result needs no check. If something is wrong, each answer is unknown and says why. */
GPUTRAITS_API struct gputraits *gputraits_open_vulkan(PFN_vkGetInstanceProcAddr get_proc_addr,
                                                      VkInstance instance, uint32_t api_version,
                                                      VkPhysicalDevice physical_device,
                                                      const struct gputraits_options *options);

#ifdef __cplusplus
}
#endif

#endif
