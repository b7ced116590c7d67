/* The adapters of this machine that one API has, directly or through wgpu. */
#pragma once

#include "base/error.h"
#include "gpu/open.h"

struct gpu_instance;

/* `wgpu_api` is the API to reach through wgpu, or null for direct Vulkan. Fails with
 * ERROR_NO_ADAPTER where there is no library, no driver or no adapter. */
MUST_CHECK struct gpu_instance *gpu_instance_create(const char *wgpu_api, struct error *error);
void gpu_instance_destroy(struct gpu_instance *instance);

/* Descriptions last as long as the instance. Their text is as the driver gave it. */
size_t gpu_adapter_count(const struct gpu_instance *instance);
const struct adapter *gpu_adapter_at(const struct gpu_instance *instance, size_t index);

/* The VkDriverId of the adapter's driver, which wgpu does not tell but the Vulkan loader may. */
struct optional_id gpu_adapter_driver(const struct gpu_instance *instance, size_t index);

/* The names of the layers between this process and the adapter, up to a null. */
const char *const *gpu_adapter_layers(const struct gpu_instance *instance, size_t index);

/* gpu_create() for one of the adapters. The instance outlives the result. */
MUST_CHECK struct gpu *gpu_adapter_open(struct gpu_instance *instance, size_t index,
                                        const struct gpu_params *params, struct error *error);
