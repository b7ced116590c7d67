/* The life of an open adapter. */
#include "gpu/state.h"

#include "base/alloc.h"

#include <stdlib.h>

struct gpu *gpu_create(const struct gpu_backend *backend, void *source,
                       const struct adapter *adapter, const struct gpu_params *params,
                       struct error *error)
{
    struct gpu *gpu = alloc_zeroed(1, sizeof *gpu);
    gpu->backend = backend;
    gpu->adapter = adapter;
    gpu->params = *params;
    gpu->device.should_cancel = params->should_cancel;
    gpu->device.context = params->context;
    if (gpu_check(gpu, backend->open(source, &gpu->device))) {
        gpu_learn_subgroup_size(gpu);
        gpu_release(gpu);
        return gpu;
    }
    error_set(error, ERROR_ADAPTER_FAILED, "cannot open the adapter: %s", gpu->failure_reason);
    gpu_destroy(gpu);
    return NULL;
}

void gpu_destroy(struct gpu *gpu)
{
    if (!gpu)
        return;
    gpu_release_kernels(gpu, true);
    gpu_release_buffers(gpu);
    if (gpu->device.handle && !gpu->abandoned)
        gpu->backend->close(gpu->device.handle);
    alloc_free(gpu->commands);
    alloc_free(gpu);
}

void gpu_release(struct gpu *gpu)
{
    gpu_discard_commands(gpu);
    gpu->rehearsing = false;
    if (gpu_broken(gpu))
        return;
    if (!gpu->cancelled)
        gpu->failure = FAILURE_NONE;
    gpu->longest_submission_ns = 0;
    gpu_release_kernels(gpu, false);
    gpu_release_buffers(gpu);
}

const struct adapter *gpu_adapter(const struct gpu *gpu)
{
    return gpu->adapter;
}

const struct gpu_features *gpu_features(const struct gpu *gpu)
{
    return &gpu->device.features;
}

double gpu_submission_cap_ns(const struct gpu *gpu)
{
    return gpu->params.submission_cap_ns;
}
