/* The life of a logical device, and the table of the back end. */
#include "gpu/vulkan/vulkan.h"

#include "base/alloc.h"
#include "gpu/vulkan/device.h"
#include "host/thread.h"

#include <stdlib.h>

static const struct gpu_trouble *open_device(void *source, struct gpu_device *opened)
{
    struct device *device = alloc_zeroed(1, sizeof *device);
    device->physical = source;
    device->compilers = semaphore_create(host_cores());
    device->should_cancel = opened->should_cancel;
    device->cancel_context = opened->context;
    opened->handle = device;
    if (!vulkan_create_device(device) || !vulkan_queues_init(device) ||
        !vulkan_layout_init(device) || !vulkan_staging_init(device, &opened->transfer))
        return &device->trouble;
    opened->features = device->features;
    opened->tick_ns = device->physical->limits.timestampPeriod;
    return NULL;
}

static void close_device(void *handle)
{
    struct device *device = handle;
    if (device->handle) {
        vulkan_queues_finish(device);
        vulkan_buffer_finish(device, &device->staging);
        vulkan_layout_finish(device);
        device->physical->vk.vkDestroyDevice(device->handle, NULL);
    }
    semaphore_destroy(device->compilers);
    alloc_free(device);
}

const struct gpu_backend vulkan_backend = {
    .open = open_device,
    .close = close_device,
    .create_buffer = vulkan_create_buffer,
    .destroy_buffer = vulkan_destroy_buffer,
    .start_kernel = vulkan_start_kernel,
    .await_kernel = vulkan_await_kernel,
    .destroy_kernel = vulkan_destroy_kernel,
    .encode = vulkan_encode,
    .run = vulkan_run,
    .collect = vulkan_collect,
};

struct gpu *vulkan_open(struct vulkan_physical *physical, const struct gpu_params *params,
                        struct error *error)
{
    return gpu_create(&vulkan_backend, physical, &physical->adapter, params, error);
}
