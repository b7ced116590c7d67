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

/* gpu_create() on a device of its own. The adapter outlives the result. */
MUST_CHECK struct gpu *webgpu_open(struct webgpu_adapter *adapter, const struct gpu_params *params,
                                   struct error *error);
