/* What the Rust crate does for the front: the calls of wgpu, and nothing that uses the core.
 *
 * The core leaves its work with longjmp() when memory runs out, which must never cross a frame of
 * Rust. So the front does all that allocates, and these functions never call back. Each means what
 * its namesake in gpu/backend.h does, but gives false and fills in `trouble` where it fails.
 * src/ffi.rs mirrors this file. */
#pragma once

#include "gpu/open.h"
#include "gpu/runtime/facts.h"
#include "gpu/runtime/script.h"

/* It lasts only for the call. */
struct seam_kernel {
    const char *name, *entry_point;
    const char *source;  /* null if the kernel has no WGSL form */
    const char *refusal; /* the reason, in that case */
    uint32_t bindings, push_binding;
    bool push, needs_zeroing;
};

/* The public part of a struct script. */
struct seam_script {
    const struct script_step *steps;
    size_t step_count;
    const void *upload;
    size_t upload_bytes, readback_bytes;
};

struct seam {
    bool (*open)(const void *adapter, void **device, double *tick_ns, struct gpu_trouble *trouble);
    void (*close)(void *device);
    bool (*create_buffer)(void *device, uint64_t bytes, void **buffer, struct gpu_trouble *trouble);
    void (*destroy_buffer)(void *device, void *buffer);
    void *(*start_kernel)(void *device, const struct seam_kernel *kernel);
    bool (*await_kernel)(void *device, void *kernel, struct gpu_trouble *trouble);
    void (*destroy_kernel)(void *device, void *kernel);
    bool (*encode)(void *device, const struct seam_script *script, struct gpu_trouble *trouble);
    bool (*run)(void *device, struct gpu_trouble *trouble);
    /* Copies the script's `readback_bytes` out of the readback buffer. */
    bool (*collect)(void *device, void *readback, size_t bytes, struct gpu_trouble *trouble);
};

/* A wgpu::Adapter, and the means to use it. */
struct seam_adapter {
    const struct seam *seam;
    const void *handle;
    struct runtime_facts facts;
};

/* Its source is a struct seam_adapter. */
extern const struct gpu_backend seam_backend;
