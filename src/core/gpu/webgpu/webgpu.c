/* The life of a device and its buffers, and the table of the back end. */
#include "gpu/webgpu/device.h"

#include "base/alloc.h"
#include "host/thread.h"

WGPUBuffer webgpu_new_buffer(const struct device *device, WGPUBufferUsage usage, uint64_t bytes)
{
    return device->api->DeviceCreateBuffer(device->handle,
                                           &(WGPUBufferDescriptor){.usage = usage, .size = bytes});
}

static const struct gpu_trouble *create_buffer(void *handle, uint32_t words, void **buffer)
{
    struct device *device = handle;
    webgpu_listen(&device->complaint);
    *buffer = webgpu_new_buffer(device,
                                WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect |
                                    WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                                (uint64_t)words * sizeof(uint32_t));
    return webgpu_heard(&device->complaint);
}

static void destroy_buffer(void *handle, void *buffer)
{
    const struct device *device = handle;
    if (buffer)
        device->api->BufferRelease(buffer);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice made, WGPUStringView message,
                      void *handle, void *unused)
{
    (void)unused;
    struct device *device = handle;
    if (status == WGPURequestDeviceStatus_Success)
        device->handle = made;
    else
        webgpu_complain(&device->complaint, GPU_REFUSED, "wgpu made no device", message);
}

/* wgpu answers before it returns. */
static void request_device(struct device *device)
{
    const struct webgpu_adapter *adapter = device->adapter;
    WGPUFeatureName features[3];
    WGPUDeviceDescriptor descriptor = {.label = webgpu_text("gputraits"),
                                       .requiredFeatures = features,
                                       .requiredLimits = &adapter->limits};
    if (adapter->facts.timestamps)
        features[descriptor.requiredFeatureCount++] = WGPUFeatureName_TimestampQuery;
    if (adapter->facts.subgroups)
        features[descriptor.requiredFeatureCount++] = WEBGPU_SUBGROUPS;
    if (adapter->facts.f16)
        features[descriptor.requiredFeatureCount++] = WGPUFeatureName_ShaderF16;
    webgpu_set_callbacks(&descriptor, device);
    device->api->AdapterRequestDevice(
        adapter->handle, &descriptor,
        (WGPURequestDeviceCallbackInfo){
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_device, .userdata1 = device});
}

static void create_objects(struct device *device)
{
    device->queue = device->api->DeviceGetQueue(device->handle);
    device->readback = webgpu_new_buffer(device, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                         SCRIPT_MAX_READBACK_BYTES);
    if (!device->adapter->facts.timestamps)
        return;
    device->timestamps = device->api->DeviceCreateQuerySet(
        device->handle, &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp, .count = 2});
    device->resolved = webgpu_new_buffer(
        device, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, 2 * sizeof(uint64_t));
}

static const struct gpu_trouble *open_device(void *source, struct gpu_device *opened)
{
    struct device *device = alloc_zeroed(1, sizeof *device);
    device->adapter = source;
    device->api = device->adapter->api;
    device->compilers = semaphore_create(host_cores());
    device->should_cancel = opened->should_cancel;
    device->cancel_context = opened->context;
    device->transfer = alloc_zeroed(GPU_MAX_TRANSFER_WORDS, sizeof(uint32_t));
    opened->handle = device;
    opened->transfer = device->transfer;
    opened->features = runtime_features(&device->adapter->facts);

    webgpu_listen(&device->complaint);
    const char *obstacle = runtime_obstacle(&device->adapter->facts);
    if (obstacle)
        webgpu_complain(&device->complaint, GPU_REFUSED, obstacle, webgpu_text(NULL));
    else
        request_device(device);
    if (device->handle) {
        create_objects(device);
        opened->tick_ns = device->api->QueueGetTimestampPeriod(device->queue);
    }
    return webgpu_heard(&device->complaint);
}

static void close_device(void *handle)
{
    struct device *device = handle;
    destroy_buffer(device, device->upload);
    destroy_buffer(device, device->readback);
    destroy_buffer(device, device->resolved);
    if (device->timestamps)
        device->api->QuerySetRelease(device->timestamps);
    if (device->handle && !atomic_load(&device->lost)) {
        device->api->QueueRelease(device->queue);
        device->api->DeviceRelease(device->handle);
    }
    script_finish(&device->script);
    semaphore_destroy(device->compilers);
    alloc_free(device->transfer);
    alloc_free(device);
}

const struct gpu_backend webgpu_backend = {
    .open = open_device,
    .close = close_device,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .start_kernel = webgpu_start_kernel,
    .await_kernel = webgpu_await_kernel,
    .destroy_kernel = webgpu_destroy_kernel,
    .encode = webgpu_encode,
    .run = webgpu_run,
    .collect = webgpu_collect,
};
