/* Copying what wgpu-native tells of an adapter. */
#include "gpu/webgpu/device.h"

static const char *text_of(WGPUStringView view, struct arena *arena)
{
    return view.data ? arena_prefix(arena, view.data, view.length) : NULL;
}

static const char *api_of(WGPUBackendType backend)
{
    switch (backend) {
    case WGPUBackendType_Vulkan:
        return "vulkan";
    case WGPUBackendType_Metal:
        return "metal";
    case WGPUBackendType_D3D12:
        return "d3d12";
    case WGPUBackendType_OpenGL:
    case WGPUBackendType_OpenGLES:
        return "gl";
    default:
        return "webgpu";
    }
}

static enum adapter_type type_of(WGPUAdapterType type)
{
    switch (type) {
    case WGPUAdapterType_DiscreteGPU:
        return ADAPTER_DISCRETE;
    case WGPUAdapterType_IntegratedGPU:
        return ADAPTER_INTEGRATED;
    case WGPUAdapterType_CPU:
        return ADAPTER_CPU;
    default:
        return ADAPTER_OTHER;
    }
}

bool webgpu_adapter_init(struct webgpu_adapter *adapter, const struct webgpu_api *api,
                         WGPUAdapter handle, struct arena *arena, struct error *error)
{
    *adapter = (struct webgpu_adapter){.api = api, .handle = handle};
    const WGPULimits *limits = &adapter->limits;
    WGPUAdapterInfo info = {0};
    if (api->AdapterGetLimits(handle, &adapter->limits) != WGPUStatus_Success ||
        api->AdapterGetInfo(handle, &info) != WGPUStatus_Success)
        return FAIL(error, ERROR_ADAPTER_FAILED, "%s could not describe an adapter", api->runtime);

    adapter->facts = (struct runtime_facts){
        .runtime = api->runtime,
        .api = api_of(info.backendType),
        .name = text_of(info.device, arena),
        .driver = text_of(info.vendor, arena),
        .driver_info = text_of(info.description, arena),
        .vendor_id = info.vendorID,
        .device_id = info.deviceID,
        .type = type_of(info.adapterType),
        .max_invocations = limits->maxComputeInvocationsPerWorkgroup,
        .max_local_size = {limits->maxComputeWorkgroupSizeX, limits->maxComputeWorkgroupSizeY,
                           limits->maxComputeWorkgroupSizeZ},
        .max_workgroups = limits->maxComputeWorkgroupsPerDimension,
        .max_shared_bytes = limits->maxComputeWorkgroupStorageSize,
        .max_buffer_bytes = limits->maxBufferSize,
        .max_storage_binding_bytes = limits->maxStorageBufferBindingSize,
        .timestamps = api->AdapterHasFeature(handle, WGPUFeatureName_TimestampQuery),
        .subgroups = api->AdapterHasFeature(handle, WEBGPU_SUBGROUPS),
        .f16 = api->AdapterHasFeature(handle, WGPUFeatureName_ShaderF16),
        .packed_dot = true, /* wgpu emulates it where the driver does not have it */
    };
    api->AdapterInfoFreeMembers(info);
    adapter->adapter = runtime_adapter(&adapter->facts, arena);
    return true;
}
