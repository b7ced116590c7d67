/* The back end for Vulkan 1.1 and later. */
#pragma once

#include "gpu/open.h"
#include "gpu/vulkan/physical.h"

/* Its source is a struct vulkan_physical. */
extern const struct gpu_backend vulkan_backend;

/* gpu_create() on a logical device of its own. The physical device, its arena and its instance
 * outlive the result. Several may be open at once, each on a thread of its own. */
MUST_CHECK struct gpu *vulkan_open(struct vulkan_physical *physical,
                                   const struct gpu_params *params, struct error *error);
