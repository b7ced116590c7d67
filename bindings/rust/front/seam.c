/* A back end over the crate's calls of wgpu. */
#include "seam.h"

#include "base/alloc.h"
#include "gpu/wgsl.h"

#include <stdio.h>

struct device {
    const struct seam *seam;
    void *handle;
    bool (*should_cancel)(void *context);
    void *context;
    struct gpu_trouble trouble;
    struct script script;
    uint32_t *transfer;
    void *readback;
};

static const struct gpu_trouble *trouble_unless(const struct device *device, bool succeeded)
{
    return succeeded ? NULL : &device->trouble;
}

static const struct gpu_trouble *open_device(void *source, struct gpu_device *opened)
{
    const struct seam_adapter *adapter = source;
    struct device *device = alloc_zeroed(1, sizeof *device);
    device->seam = adapter->seam;
    device->should_cancel = opened->should_cancel;
    device->context = opened->context;
    device->transfer = alloc_zeroed(GPU_MAX_TRANSFER_WORDS, sizeof(uint32_t));
    device->readback = alloc_zeroed(1, SCRIPT_MAX_READBACK_BYTES);
    opened->handle = device;
    opened->transfer = device->transfer;
    opened->features = runtime_features(&adapter->facts);

    const char *obstacle = runtime_obstacle(&adapter->facts);
    if (obstacle) {
        device->trouble.kind = GPU_REFUSED;
        snprintf(device->trouble.reason, sizeof device->trouble.reason, "%s", obstacle);
        return &device->trouble;
    }
    return trouble_unless(device, device->seam->open(adapter->handle, &device->handle,
                                                     &opened->tick_ns, &device->trouble));
}

static void close_device(void *handle)
{
    struct device *device = handle;
    if (device->handle)
        device->seam->close(device->handle);
    script_finish(&device->script);
    alloc_free(device->transfer);
    alloc_free(device->readback);
    alloc_free(device);
}

static const struct gpu_trouble *create_buffer(void *handle, uint32_t words, void **buffer)
{
    struct device *device = handle;
    const uint64_t bytes = (uint64_t)words * sizeof(uint32_t);
    return trouble_unless(
        device, device->seam->create_buffer(device->handle, bytes, buffer, &device->trouble));
}

static void destroy_buffer(void *handle, void *buffer)
{
    const struct device *device = handle;
    device->seam->destroy_buffer(device->handle, buffer);
}

static void *start_kernel(void *handle, const struct gpu_kernel_params *params)
{
    const struct device *device = handle;
    const struct gpu_wgsl *wgsl = &params->code->wgsl;
    struct arena arena = {0};
    const struct seam_kernel kernel = {.name = params->code->entry_point,
                                       .entry_point = WGSL_ENTRY_POINT,
                                       .source = wgsl_source(params, WGSL_NAGA, &arena),
                                       .refusal = wgsl->refusal,
                                       .bindings = wgsl->bindings,
                                       .push_binding = WGSL_PUSH_BINDING,
                                       .push = wgsl->push,
                                       .needs_zeroing = params->needs_zeroing};
    void *started = device->seam->start_kernel(device->handle, &kernel);
    arena_finish(&arena);
    return started;
}

static const struct gpu_trouble *await_kernel(void *handle, void *kernel)
{
    struct device *device = handle;
    static const struct gpu_trouble cancelled = {GPU_REFUSED, "the caller cancelled"};
    if (device->should_cancel && device->should_cancel(device->context))
        return &cancelled;
    return trouble_unless(device,
                          device->seam->await_kernel(device->handle, kernel, &device->trouble));
}

static void destroy_kernel(void *handle, void *kernel)
{
    const struct device *device = handle;
    device->seam->destroy_kernel(device->handle, kernel);
}

static const struct gpu_trouble *encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words)
{
    struct device *device = handle;
    struct script *script = &device->script;
    script_write(script, commands, count, device->transfer, transfer_words);
    const struct seam_script written = {.steps = script->steps,
                                        .step_count = script->step_count,
                                        .upload = script->upload,
                                        .upload_bytes = script->upload_bytes,
                                        .readback_bytes = script->readback_bytes};
    return trouble_unless(device, device->seam->encode(device->handle, &written, &device->trouble));
}

static const struct gpu_trouble *run(void *handle)
{
    struct device *device = handle;
    return trouble_unless(device, device->seam->run(device->handle, &device->trouble));
}

static const struct gpu_trouble *collect(void *handle, struct gpu_ticks *ticks)
{
    struct device *device = handle;
    if (!device->seam->collect(device->handle, device->readback, device->script.readback_bytes,
                               &device->trouble))
        return &device->trouble;
    script_collect(&device->script, device->readback, device->transfer, ticks);
    return NULL;
}

const struct gpu_backend seam_backend = {
    .open = open_device,
    .close = close_device,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .start_kernel = start_kernel,
    .await_kernel = await_kernel,
    .destroy_kernel = destroy_kernel,
    .encode = encode,
    .run = run,
    .collect = collect,
};
