/* What an adapter and its driver are called. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Every 32-bit value is a possible ID, zero included. */
struct optional_id {
    bool known;
    uint32_t value;
};

enum adapter_type {
    ADAPTER_TYPE_UNKNOWN,
    ADAPTER_OTHER,
    ADAPTER_INTEGRATED,
    ADAPTER_DISCRETE,
    ADAPTER_VIRTUAL,
    ADAPTER_CPU,
};

/* Strings are borrowed. A field that is not known is null, or has `known` false. */
struct identity {
    const char *api; /* "vulkan", or under a runtime "metal", "d3d12", "gl" or "webgpu" too */
    const char *name;
    struct optional_id vendor_id, device_id;
    enum adapter_type type;
    struct optional_id driver_id; /* VkDriverId */
    const char *driver_name, *driver_info;
    const char *driver_version; /* decoded, as "580.178.4" */
    const char *os;             /* "linux", "windows", "macos" or "android" */
    const char *os_version;     /* only under a translation layer, whose behaviour depends on it */
    /* What stands between a kernel's source and the API, with its version, as "wgpu 27.0.4"; null
     * for direct Vulkan. */
    const char *runtime;
    /*
     * Set if the identity was pasted from wgpu's output, and never written to JSON. It is best
     * answered by runs through wgpu, and failing those by runs through direct Vulkan.
     */
    bool printed_by_wgpu;
};

/* Sets `driver_version` from the other fields and Vulkan's packed `driverVersion`, if known. */
void identity_decode_version(struct identity *identity, struct optional_id packed,
                             struct arena *arena);

/*
 * Sets `driver_version` from the driver fields as wgpu gives them, which depends on the API. Metal
 * has no version of its own, so `os_version` is used.
 */
void identity_decode_wgpu_driver(struct identity *identity, struct arena *arena);
