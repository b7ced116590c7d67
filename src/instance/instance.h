/* The Vulkan loader and the adapters that it finds. */
#pragma once

#include "base/error.h"
#include "gpu/open.h"

struct gpu_instance;

/* Fails with ERROR_NO_ADAPTER where there is no loader, no driver or no adapter. */
MUST_CHECK struct gpu_instance *gpu_instance_create(struct error *error);
void gpu_instance_destroy(struct gpu_instance *instance);

/* Descriptions last as long as the instance. Their text is as the driver gave it. */
size_t gpu_adapter_count(const struct gpu_instance *instance);
const struct adapter *gpu_adapter_at(const struct gpu_instance *instance, size_t index);

/* The names of the layers between this process and the adapter, up to a null. */
const char *const *gpu_adapter_layers(const struct gpu_instance *instance, size_t index);

/* gpu_create() for one of the adapters. The instance outlives the result. */
MUST_CHECK struct gpu *gpu_adapter_open(struct gpu_instance *instance, size_t index,
                                        const struct gpu_params *params, struct error *error);
