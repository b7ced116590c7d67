/* What the files of the back end share. Private to this folder. */
#pragma once

#include "gpu/runtime/script.h"
#include "gpu/webgpu/webgpu.h"

#include <stdatomic.h>

#define WEBGPU_SUBGROUPS ((WGPUFeatureName)WGPUNativeFeature_Subgroup)

/* The first error of some calls, or the loss of the device if that follows. */
struct complaint {
    bool made;
    struct gpu_trouble trouble;
};

struct device {
    const struct webgpu_adapter *adapter;
    const struct webgpu_api *api;
    WGPUDevice handle;
    WGPUQueue queue;
    struct semaphore *compilers;
    bool (*should_cancel)(void *context);
    void *cancel_context;
    struct complaint complaint; /* about the calls of the thread that uses the device */

    /* Any thread may set these. wgpu panics if a lost device is given work, or is released. It also
     * calls a device lost once memory has run out or the driver has refused a kernel. After either,
     * `given_up` keeps a loss from counting against the adapter. */
    atomic_bool lost, given_up;

    uint32_t *transfer;
    struct script script;
    WGPUBuffer upload, readback;
    size_t upload_capacity;
    WGPUQuerySet timestamps; /* null without that feature, as is `resolved` */
    WGPUBuffer resolved;
    WGPUCommandBuffer encoded;
    atomic_bool map_answered; /* Another of the program's threads may be the one to poll. */
};

struct kernel {
    struct device *device;
    const struct gpu_code *code;
    struct arena arena;
    const char *source;
    struct thread *thread;
    /* Only the thread uses these, until it is joined. */
    struct complaint complaint;
    WGPUComputePipeline pipeline;
    WGPUBindGroupLayout layout; /* null if it binds nothing */
};

static inline WGPUStringView webgpu_text(const char *text)
{
    return (WGPUStringView){text, WGPU_STRLEN};
}

/* trouble.c. wgpu tells of an error on the thread whose call caused it, before that call returns.
 * Such errors go to `complaint` until webgpu_heard(), which gives the trouble or null. */
void webgpu_listen(struct complaint *complaint);
const struct gpu_trouble *webgpu_heard(struct complaint *complaint);
void webgpu_complain(struct complaint *complaint, enum gpu_trouble_kind kind, const char *what,
                     WGPUStringView message);
void webgpu_complain_of_loss(const struct device *device, struct complaint *complaint);
void webgpu_set_callbacks(WGPUDeviceDescriptor *descriptor, struct device *device);

/* webgpu.c */
WGPUBuffer webgpu_new_buffer(const struct device *device, WGPUBufferUsage usage, uint64_t bytes);

/* kernel.c and submit.c, for the table of the back end */
void *webgpu_start_kernel(void *handle, const struct gpu_kernel_params *params);
const struct gpu_trouble *webgpu_await_kernel(void *handle, void *started);
void webgpu_destroy_kernel(void *handle, void *started);
const struct gpu_trouble *webgpu_encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words);
const struct gpu_trouble *webgpu_run(void *handle);
const struct gpu_trouble *webgpu_collect(void *handle, struct gpu_ticks *ticks);
