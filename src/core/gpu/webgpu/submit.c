/* Encoding a script, running it and reading back. */
#include "gpu/webgpu/device.h"

#include "gpu/wgsl.h"

static WGPUComputePassEncoder begin_pass(const struct device *device, WGPUCommandEncoder encoder,
                                         const struct script_step *step)
{
    const WGPUComputePassTimestampWrites writes = {
        .querySet = device->timestamps,
        .beginningOfPassWriteIndex = step->starts_timing ? 0 : WGPU_QUERY_SET_INDEX_UNDEFINED,
        .endOfPassWriteIndex = step->ends_timing ? 1 : WGPU_QUERY_SET_INDEX_UNDEFINED,
    };
    const WGPUComputePassDescriptor descriptor = {
        .timestampWrites = step->starts_timing || step->ends_timing ? &writes : NULL};
    return device->api->CommandEncoderBeginComputePass(encoder, &descriptor);
}

static void bind(const struct device *device, WGPUComputePassEncoder pass,
                 const struct script_step *step)
{
    const struct webgpu_api *api = device->api;
    const struct kernel *kernel = step->command->kernel;
    api->ComputePassEncoderSetPipeline(pass, kernel->pipeline);
    if (!kernel->layout)
        return;
    WGPUBindGroupEntry entries[GPU_MAX_BINDINGS + 1];
    size_t count = 0;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++)
        if ((kernel->code->wgsl.bindings >> i & 1) && step->command->buffers[i])
            entries[count++] = (WGPUBindGroupEntry){
                .binding = i, .buffer = step->command->buffers[i], .size = WGPU_WHOLE_SIZE};
    if (kernel->code->wgsl.push)
        entries[count++] = (WGPUBindGroupEntry){.binding = WGSL_PUSH_BINDING,
                                                .buffer = device->upload,
                                                .offset = step->own_offset,
                                                .size = WGSL_PUSH_BYTES};
    const WGPUBindGroupDescriptor descriptor = {.label = webgpu_text(kernel->code->entry_point),
                                                .layout = kernel->layout,
                                                .entryCount = count,
                                                .entries = entries};
    WGPUBindGroup group = api->DeviceCreateBindGroup(device->handle, &descriptor);
    api->ComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    api->BindGroupRelease(group);
}

/* Gives the last step of the pass. */
static const struct script_step *
encode_pass(const struct device *device, WGPUCommandEncoder encoder, const struct script_step *step)
{
    const struct webgpu_api *api = device->api;
    WGPUComputePassEncoder pass = begin_pass(device, encoder, step);
    for (;; step++) {
        const uint32_t *counts = step->command->workgroups;
        if (step->rebinds)
            bind(device, pass, step);
        if (step->command->indirect)
            api->ComputePassEncoderDispatchWorkgroupsIndirect(pass, step->command->indirect, 0);
        else
            api->ComputePassEncoderDispatchWorkgroups(pass, counts[0], counts[1], counts[2]);
        if (step->ends_pass)
            break;
    }
    api->ComputePassEncoderEnd(pass);
    api->ComputePassEncoderRelease(pass);
    return step;
}

static void encode_steps(const struct device *device, WGPUCommandEncoder encoder)
{
    const struct webgpu_api *api = device->api;
    const struct script_step *end = device->script.steps + device->script.step_count;
    for (const struct script_step *step = device->script.steps; step < end; step++) {
        switch (step->kind) {
        case SCRIPT_CLEAR:
            api->CommandEncoderClearBuffer(encoder, step->buffer, step->offset, step->bytes);
            break;
        case SCRIPT_UPLOAD:
            api->CommandEncoderCopyBufferToBuffer(encoder, device->upload, step->own_offset,
                                                  step->buffer, step->offset, step->bytes);
            break;
        case SCRIPT_READ:
            api->CommandEncoderCopyBufferToBuffer(encoder, step->buffer, step->offset,
                                                  device->readback, step->own_offset, step->bytes);
            break;
        case SCRIPT_ECHO:
            api->CommandEncoderCopyBufferToBuffer(encoder, device->upload, step->offset,
                                                  device->readback, step->own_offset, step->bytes);
            break;
        case SCRIPT_TICKS:
            api->CommandEncoderResolveQuerySet(encoder, device->timestamps, 0, 2, device->resolved,
                                               0);
            api->CommandEncoderCopyBufferToBuffer(encoder, device->resolved, 0, device->readback,
                                                  step->own_offset, step->bytes);
            break;
        case SCRIPT_DISPATCH:
            step = encode_pass(device, encoder, step);
            break;
        }
    }
}

static bool make_room_to_upload(struct device *device)
{
    if (device->script.upload_bytes <= device->upload_capacity)
        return true;
    if (device->upload)
        device->api->BufferRelease(device->upload);
    const size_t capacity = 2 * device->script.upload_bytes;
    device->upload = webgpu_new_buffer(
        device, WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | WGPUBufferUsage_Uniform,
        capacity);
    device->upload_capacity = device->complaint.made ? 0 : capacity;
    return !device->complaint.made;
}

const struct gpu_trouble *webgpu_encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words)
{
    struct device *device = handle;
    const struct webgpu_api *api = device->api;
    const struct script *script = &device->script;
    script_write(&device->script, commands, count, device->transfer, transfer_words);
    webgpu_listen(&device->complaint);
    if (!make_room_to_upload(device))
        return webgpu_heard(&device->complaint);
    api->QueueWriteBuffer(device->queue, device->upload, 0, script->upload, script->upload_bytes);
    WGPUCommandEncoder encoder = api->DeviceCreateCommandEncoder(device->handle, NULL);
    encode_steps(device, encoder);
    device->encoded = api->CommandEncoderFinish(encoder, NULL);
    api->CommandEncoderRelease(encoder);
    if (atomic_load(&device->lost))
        webgpu_complain_of_loss(device, &device->complaint);
    /* wgpu would panic if it were given invalid commands to submit. */
    if (device->complaint.made)
        api->CommandBufferRelease(device->encoded);
    return webgpu_heard(&device->complaint);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *handle, void *unused)
{
    (void)unused;
    struct device *device = handle;
    if (status != WGPUMapAsyncStatus_Success)
        webgpu_complain(&device->complaint, GPU_ABANDONED, "wgpu did not bring the results back",
                        message);
    atomic_store(&device->map_answered, true);
}

const struct gpu_trouble *webgpu_run(void *handle)
{
    struct device *device = handle;
    const struct webgpu_api *api = device->api;
    webgpu_listen(&device->complaint);
    api->QueueSubmit(device->queue, 1, &device->encoded);
    api->CommandBufferRelease(device->encoded);
    /* The buffer is mapped once the submission is over, so one wait serves for both. */
    atomic_store(&device->map_answered, false);
    api->BufferMapAsync(device->readback, WGPUMapMode_Read, 0, device->script.readback_bytes,
                        (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                    .callback = on_mapped,
                                                    .userdata1 = device});
    while (!atomic_load(&device->map_answered))
        api->DevicePoll(device->handle, true, NULL);
    /* After an error it is not known whether the work ended, nor whether the buffer is mapped. */
    if (device->complaint.trouble.kind != GPU_LOST)
        device->complaint.trouble.kind = GPU_ABANDONED;
    return webgpu_heard(&device->complaint);
}

const struct gpu_trouble *webgpu_collect(void *handle, struct gpu_ticks *ticks)
{
    struct device *device = handle;
    const struct webgpu_api *api = device->api;
    webgpu_listen(&device->complaint);
    script_collect(
        &device->script,
        api->BufferGetConstMappedRange(device->readback, 0, device->script.readback_bytes),
        device->transfer, ticks);
    api->BufferUnmap(device->readback);
    return webgpu_heard(&device->complaint);
}
