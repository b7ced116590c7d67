/* The Vulkan loader and the adapters that it finds. Private to this folder. */
#pragma once

#include "gpu/vulkan/vulkan.h"

/* It starts as zero, and is finished whether or not it was initialised. */
struct vulkan_adapters {
    struct vulkan_instance vulkan;
    struct vulkan_physical *physicals;
    uint32_t physical_count;
    struct arena arena;
};

MUST_CHECK bool vulkan_adapters_init(struct vulkan_adapters *instance, struct error *error);
void vulkan_adapters_finish(struct vulkan_adapters *instance);
