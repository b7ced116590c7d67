/* The life of an open adapter, and its sticky failure. */
#include "gpu/device.h"

#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct gpu *gpu_create(struct gpu_instance *instance, const struct gpu_params *params,
                       struct error *error)
{
    struct gpu *gpu = alloc_zeroed(1, sizeof *gpu);
    gpu->physical = &instance->physicals[params->adapter_index];
    gpu->params = *params;
    uv_sem_init(&gpu->compilers, gpu_host_cores());
    if (device_open(gpu) && queues_init(gpu) && layout_init(gpu) && staging_init(gpu))
        return gpu;
    error_set(error, ERROR_ADAPTER_FAILED, "cannot open the adapter: %s", gpu->failure_reason);
    gpu_destroy(gpu);
    return NULL;
}

void gpu_destroy(struct gpu *gpu)
{
    if (!gpu)
        return;
    if (gpu->device) {
        kernels_release(gpu, true);
        queues_finish(gpu);
        buffers_release(gpu);
        buffer_finish(gpu, &gpu->staging);
        vkDestroyDescriptorPool(gpu->device, gpu->descriptors, NULL);
        vkDestroyPipelineLayout(gpu->device, gpu->pipeline_layout, NULL);
        vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    uv_sem_destroy(&gpu->compilers);
    free(gpu);
}

void gpu_release(struct gpu *gpu)
{
    if (gpu->failure == FAILURE_DEVICE_LOST)
        return;
    gpu->failure = FAILURE_NONE;
    gpu->longest_submission_ns = 0;
    queues_discard(gpu);
    gpu->rehearsing = false;
    kernels_release(gpu, false);
    buffers_release(gpu);
}

const struct adapter *gpu_adapter(const struct gpu *gpu)
{
    return &gpu->physical->adapter;
}

const struct gpu_features *gpu_features(const struct gpu *gpu)
{
    return &gpu->features;
}

void gpu_fail(struct gpu *gpu, enum failure failure, const char *format, ...)
{
    /* A lost device outranks an earlier failure, since nothing may use it again. */
    if (gpu->failure && failure != FAILURE_DEVICE_LOST)
        return;
    gpu->failure = failure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gpu->failure_reason, sizeof gpu->failure_reason, format, arguments);
    va_end(arguments);
    /* The wait for a submission that loses the device may succeed, and leave any output. */
    if ((failure == FAILURE_NO_TRACE || failure == FAILURE_WRONG_OUTPUT) &&
        queue_finds_device_lost(gpu)) {
        gpu->failure = FAILURE_DEVICE_LOST;
        snprintf(gpu->failure_reason, sizeof gpu->failure_reason,
                 "the device was lost in a submission that seemed to finish");
    }
}

enum failure gpu_failure(const struct gpu *gpu)
{
    return gpu->failure;
}

const char *gpu_failure_reason(const struct gpu *gpu)
{
    return gpu->failure_reason;
}

bool device_check(struct gpu *gpu, VkResult result, const char *call)
{
    if (result == VK_ERROR_DEVICE_LOST)
        gpu_fail(gpu, FAILURE_DEVICE_LOST, "the device was lost in %s", call);
    else if (result != VK_SUCCESS)
        gpu_fail(gpu, FAILURE_DRIVER, "%s gave %s", call, result_name(result));
    return result == VK_SUCCESS;
}

void device_report_progress(const struct gpu *gpu)
{
    if (gpu->params.on_progress)
        gpu->params.on_progress(gpu->params.context);
}
