/* The functions of a WebGPU library that someone else has loaded. */
#pragma once

#include "base/error.h"
#include "gpu/webgpu/abi.h"

/* webgpu.h still changes its layouts and constants from one release of wgpu-native to the next. */
#define WEBGPU_MAJOR_VERSION 27
#define WEBGPU_RELEASE "27.0.4.0"

/* F(result, name without "wgpu", parameters...). */
#define WEBGPU_FUNCTIONS(F)                                                                        \
    F(WGPUStatus, AdapterGetInfo, WGPUAdapter, WGPUAdapterInfo *)                                  \
    F(WGPUStatus, AdapterGetLimits, WGPUAdapter, WGPULimits *)                                     \
    F(WGPUBool, AdapterHasFeature, WGPUAdapter, WGPUFeatureName)                                   \
    F(void, AdapterInfoFreeMembers, WGPUAdapterInfo)                                               \
    F(void, AdapterRelease, WGPUAdapter)                                                           \
    F(WGPUFuture, AdapterRequestDevice, WGPUAdapter, const WGPUDeviceDescriptor *,                 \
      WGPURequestDeviceCallbackInfo)                                                               \
    F(void, BindGroupLayoutRelease, WGPUBindGroupLayout)                                           \
    F(void, BindGroupRelease, WGPUBindGroup)                                                       \
    F(const void *, BufferGetConstMappedRange, WGPUBuffer, size_t, size_t)                         \
    F(WGPUFuture, BufferMapAsync, WGPUBuffer, WGPUMapMode, size_t, size_t,                         \
      WGPUBufferMapCallbackInfo)                                                                   \
    F(void, BufferRelease, WGPUBuffer)                                                             \
    F(void, BufferUnmap, WGPUBuffer)                                                               \
    F(void, CommandBufferRelease, WGPUCommandBuffer)                                               \
    F(WGPUComputePassEncoder, CommandEncoderBeginComputePass, WGPUCommandEncoder,                  \
      const WGPUComputePassDescriptor *)                                                           \
    F(void, CommandEncoderClearBuffer, WGPUCommandEncoder, WGPUBuffer, uint64_t, uint64_t)         \
    F(void, CommandEncoderCopyBufferToBuffer, WGPUCommandEncoder, WGPUBuffer, uint64_t,            \
      WGPUBuffer, uint64_t, uint64_t)                                                              \
    F(WGPUCommandBuffer, CommandEncoderFinish, WGPUCommandEncoder,                                 \
      const struct WGPUCommandBufferDescriptor *)                                                  \
    F(void, CommandEncoderRelease, WGPUCommandEncoder)                                             \
    F(void, CommandEncoderResolveQuerySet, WGPUCommandEncoder, WGPUQuerySet, uint32_t, uint32_t,   \
      WGPUBuffer, uint64_t)                                                                        \
    F(void, ComputePassEncoderDispatchWorkgroups, WGPUComputePassEncoder, uint32_t, uint32_t,      \
      uint32_t)                                                                                    \
    F(void, ComputePassEncoderDispatchWorkgroupsIndirect, WGPUComputePassEncoder, WGPUBuffer,      \
      uint64_t)                                                                                    \
    F(void, ComputePassEncoderEnd, WGPUComputePassEncoder)                                         \
    F(void, ComputePassEncoderRelease, WGPUComputePassEncoder)                                     \
    F(void, ComputePassEncoderSetBindGroup, WGPUComputePassEncoder, uint32_t, WGPUBindGroup,       \
      size_t, const uint32_t *)                                                                    \
    F(void, ComputePassEncoderSetPipeline, WGPUComputePassEncoder, WGPUComputePipeline)            \
    F(WGPUBindGroupLayout, ComputePipelineGetBindGroupLayout, WGPUComputePipeline, uint32_t)       \
    F(void, ComputePipelineRelease, WGPUComputePipeline)                                           \
    F(WGPUInstance, CreateInstance, const WGPUInstanceDescriptor *)                                \
    F(WGPUBindGroup, DeviceCreateBindGroup, WGPUDevice, const WGPUBindGroupDescriptor *)           \
    F(WGPUBuffer, DeviceCreateBuffer, WGPUDevice, const WGPUBufferDescriptor *)                    \
    F(WGPUCommandEncoder, DeviceCreateCommandEncoder, WGPUDevice,                                  \
      const struct WGPUCommandEncoderDescriptor *)                                                 \
    F(WGPUComputePipeline, DeviceCreateComputePipeline, WGPUDevice,                                \
      const WGPUComputePipelineDescriptor *)                                                       \
    F(WGPUQuerySet, DeviceCreateQuerySet, WGPUDevice, const WGPUQuerySetDescriptor *)              \
    F(WGPUShaderModule, DeviceCreateShaderModule, WGPUDevice, const WGPUShaderModuleDescriptor *)  \
    F(WGPUQueue, DeviceGetQueue, WGPUDevice)                                                       \
    F(WGPUBool, DevicePoll, WGPUDevice, WGPUBool, const uint64_t *)                                \
    F(void, DeviceRelease, WGPUDevice)                                                             \
    F(size_t, InstanceEnumerateAdapters, WGPUInstance,                                             \
      const struct WGPUInstanceEnumerateAdapterOptions *, WGPUAdapter *)                           \
    F(void, InstanceRelease, WGPUInstance)                                                         \
    F(void, QuerySetRelease, WGPUQuerySet)                                                         \
    F(float, QueueGetTimestampPeriod, WGPUQueue)                                                   \
    F(void, QueueRelease, WGPUQueue)                                                               \
    F(void, QueueSubmit, WGPUQueue, size_t, const WGPUCommandBuffer *)                             \
    F(void, QueueWriteBuffer, WGPUQueue, WGPUBuffer, uint64_t, const void *, size_t)               \
    F(void, ShaderModuleRelease, WGPUShaderModule)

struct webgpu_api {
    char runtime[32]; /* as `identity.runtime` names it */
#define WEBGPU_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
    WEBGPU_FUNCTIONS(WEBGPU_MEMBER)
#undef WEBGPU_MEMBER
};

/* Gives the address of the library's function of that name, or null. */
typedef void *webgpu_finder(void *context, const char *name);

/* Fails with ERROR_NO_ADAPTER unless the library is a wgpu-native whose layouts are ours. */
MUST_CHECK bool webgpu_api_init(struct webgpu_api *api, webgpu_finder *find, void *context,
                                struct error *error);
