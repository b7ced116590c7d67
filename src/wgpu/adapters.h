/* The adapters that wgpu-native finds on one API. */
#pragma once

#include "gpu/webgpu/webgpu.h"

/* It starts as zero, and is finished whether or not it was loaded. */
struct wgpu_adapters {
    struct webgpu_api api;
    WGPUInstance instance;
    WGPUAdapter *handles;
    struct webgpu_adapter *items;
    size_t count;
    struct arena arena;
};

/* See wgpu_library_load(). */
MUST_CHECK bool wgpu_adapters_load(struct wgpu_adapters *adapters, struct error *error);

/* `api` is "vulkan", "metal", "d3d12" or "gl". Fails with ERROR_NO_ADAPTER if it has none. */
MUST_CHECK bool wgpu_adapters_find(struct wgpu_adapters *adapters, const char *api,
                                   struct error *error);

void wgpu_adapters_finish(struct wgpu_adapters *adapters);
