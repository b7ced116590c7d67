/* What a WebGPU runtime tells of an adapter, and what that means. Every back end that goes through
 * a runtime copies the facts as it gets them and leaves the meaning to this file, so that one
 * adapter has one identity whichever way it is reached. */
#pragma once

#include "gpu/gpu.h"

/* Null, empty or zero stands for what the runtime does not tell. */
struct runtime_facts {
    const char *runtime; /* its name and version, as "wgpu 27.0.4" */
    const char *api;     /* "vulkan", "metal", "d3d12", "gl", or "webgpu" where it is hidden */
    const char *os;      /* as `identity.os` names it; null for the system that runs this code */

    /* As wgpu's AdapterInfo has them. */
    const char *name, *driver, *driver_info;
    uint32_t vendor_id, device_id;
    enum adapter_type type;

    /* The adapter's own limits, which the back end must also ask for when it makes a device. */
    uint32_t max_invocations, max_local_size[3], max_workgroups, max_shared_bytes;
    uint64_t max_buffer_bytes, max_storage_binding_bytes;
    uint32_t min_subgroup_size, max_subgroup_size;

    /* The optional features that it offers, which the back end must also enable. */
    bool timestamps, subgroups, f16;
    bool packed_dot; /* its WGSL has packed_4x8_integer_dot_product */
};

/* The identity and what is advertised. Its text is in `arena`. */
struct adapter runtime_adapter(const struct runtime_facts *facts, struct arena *arena);

/* The features of a device that is made on the adapter. */
struct gpu_features runtime_features(const struct runtime_facts *facts);

/* Why no probe can run on the adapter, or null. Ask before making a device, since wgpu panics on
 * some such adapters. */
const char *runtime_obstacle(const struct runtime_facts *facts);
