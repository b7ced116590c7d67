/* The Vulkan loader and the adapters that it finds. At most one instance in a process. */
#pragma once

#include "base/error.h"
#include "report/adapter.h"

struct gpu_instance;

/* Fails with ERROR_NO_ADAPTER where there is no loader, no driver or no adapter. */
MUST_CHECK struct gpu_instance *gpu_instance_create(struct error *error);
void gpu_instance_destroy(struct gpu_instance *instance);

/* Descriptions last as long as the instance. Their text is as the driver gave it. */
size_t gpu_adapter_count(const struct gpu_instance *instance);
const struct adapter *gpu_adapter_at(const struct gpu_instance *instance, size_t index);

/* The names of the layers between this process and the adapter, up to a null. */
const char *const *gpu_adapter_layers(const struct gpu_instance *instance, size_t index);

struct gpu;

struct gpu_params {
    size_t adapter_index;
    /* Optional. Called, on the thread that waited, whenever the driver finishes a submission or
     * a kernel: thousands of times a second, and with healthy gaps of up to a few seconds. */
    void (*on_progress)(void *context);
    /* Optional. Called before a wait for the driver's compiler, which `on_progress` ends. */
    void (*on_compiling)(void *context);
    void *context;
};

/* Opens an adapter for gpu/gpu.h, or fails with ERROR_ADAPTER_FAILED. The instance outlives it.
 * No call on it has a time-out of its own: a hung driver is the supervisor's to end. */
MUST_CHECK struct gpu *gpu_create(struct gpu_instance *instance, const struct gpu_params *params,
                                  struct error *error);
void gpu_destroy(struct gpu *gpu);
