/* The back end for WebGPU, through wgpu-native.
 *
 * That library ends the process with a panic where it finds the device lost in a submission. */
#pragma once

#include "gpu/open.h"
#include "gpu/runtime/facts.h"
#include "gpu/webgpu/api.h"

struct webgpu_adapter {
    const struct webgpu_api *api;
    WGPUAdapter handle;
    WGPULimits limits;
    struct runtime_facts facts;
    struct adapter adapter;
};

/* Asks the adapter about itself. `api` and `arena` outlive the result. Fails with
 * ERROR_ADAPTER_FAILED. */
MUST_CHECK bool webgpu_adapter_init(struct webgpu_adapter *adapter, const struct webgpu_api *api,
                                    WGPUAdapter handle, struct arena *arena, struct error *error);

/* Its source is a struct webgpu_adapter. */
extern const struct gpu_backend webgpu_backend;
