/* The part of the standard webgpu.h that the back end uses, as wgpu-native 27 has it, and of that
 * library's wgpu.h. Few systems have those headers, so they are declared here and a build needs
 * neither. With GPUTRAITS_WEBGPU_HEADERS the real ones are used, and a test checks that both ways
 * compile to the same code. */
#pragma once

#ifdef GPUTRAITS_WEBGPU_HEADERS
#include <wgpu.h>
#else

#include <stddef.h>
#include <stdint.h>

typedef struct WGPUAdapterImpl *WGPUAdapter;
typedef struct WGPUBindGroupImpl *WGPUBindGroup;
typedef struct WGPUBindGroupLayoutImpl *WGPUBindGroupLayout;
typedef struct WGPUBufferImpl *WGPUBuffer;
typedef struct WGPUCommandBufferImpl *WGPUCommandBuffer;
typedef struct WGPUCommandEncoderImpl *WGPUCommandEncoder;
typedef struct WGPUComputePassEncoderImpl *WGPUComputePassEncoder;
typedef struct WGPUComputePipelineImpl *WGPUComputePipeline;
typedef struct WGPUDeviceImpl *WGPUDevice;
typedef struct WGPUInstanceImpl *WGPUInstance;
typedef struct WGPUQuerySetImpl *WGPUQuerySet;
typedef struct WGPUQueueImpl *WGPUQueue;
typedef struct WGPUShaderModuleImpl *WGPUShaderModule;

/* Only null is ever passed for these. */
struct WGPUCommandBufferDescriptor;
struct WGPUCommandEncoderDescriptor;
struct WGPUInstanceEnumerateAdapterOptions;

typedef uint32_t WGPUBool, WGPUAdapterType, WGPUBackendType, WGPUDeviceLostReason, WGPUErrorType,
    WGPUFeatureName, WGPUMapAsyncStatus, WGPURequestDeviceStatus, WGPUSType, WGPUStatus;
typedef uint64_t WGPUBufferUsage, WGPUInstanceBackend, WGPUMapMode;

enum {
    WGPUAdapterType_DiscreteGPU = 1,
    WGPUAdapterType_IntegratedGPU = 2,
    WGPUAdapterType_CPU = 3,

    WGPUBackendType_D3D12 = 4,
    WGPUBackendType_Metal = 5,
    WGPUBackendType_Vulkan = 6,
    WGPUBackendType_OpenGL = 7,
    WGPUBackendType_OpenGLES = 8,

    WGPUBufferUsage_MapRead = 0x1,
    WGPUBufferUsage_CopySrc = 0x4,
    WGPUBufferUsage_CopyDst = 0x8,
    WGPUBufferUsage_Uniform = 0x40,
    WGPUBufferUsage_Storage = 0x80,
    WGPUBufferUsage_Indirect = 0x100,
    WGPUBufferUsage_QueryResolve = 0x200,

    WGPUFeatureName_TimestampQuery = 3,
    WGPUFeatureName_ShaderF16 = 10,
    WGPUNativeFeature_Subgroup = 0x30021,

    WGPUInstanceBackend_Vulkan = 1,
    WGPUInstanceBackend_GL = 2,
    WGPUInstanceBackend_Metal = 4,
    WGPUInstanceBackend_DX12 = 8,

    WGPUSType_ShaderSourceWGSL = 2,
    WGPUSType_InstanceExtras = 0x30006,

    WGPUCallbackMode_AllowSpontaneous = 3,
    WGPUErrorType_OutOfMemory = 3,
    WGPUMapAsyncStatus_Success = 1,
    WGPUMapMode_Read = 1,
    WGPUQueryType_Timestamp = 2,
    WGPURequestDeviceStatus_Success = 1,
    WGPUStatus_Success = 1,
};

#define WGPU_QUERY_SET_INDEX_UNDEFINED UINT32_MAX
#define WGPU_STRLEN SIZE_MAX
#define WGPU_WHOLE_SIZE UINT64_MAX

typedef struct {
    const char *data;
    size_t length;
} WGPUStringView;

typedef struct {
    uint64_t id;
} WGPUFuture;

typedef struct {
    const void *next;
    WGPUSType sType;
} WGPUChainedStruct;

typedef struct {
    const void *nextInChain;
    struct {
        void *nextInChain;
        WGPUBool timedWaitAnyEnable;
        size_t timedWaitAnyMaxCount;
    } features;
} WGPUInstanceDescriptor;

typedef struct {
    WGPUChainedStruct chain;
    WGPUInstanceBackend backends;
    uint64_t flags;
    uint32_t dx12ShaderCompiler, gles3MinorVersion, glFenceBehaviour;
    WGPUStringView dxcPath;
    uint32_t dxcMaxShaderModel, dx12PresentationSystem;
    const uint8_t *budgetForDeviceCreation, *budgetForDeviceLoss;
} WGPUInstanceExtras;

typedef struct {
    void *nextInChain;
    WGPUStringView vendor, architecture, device, description;
    WGPUBackendType backendType;
    WGPUAdapterType adapterType;
    uint32_t vendorID, deviceID;
} WGPUAdapterInfo;

/* The arrays stand for limits that are only handed back to the runtime. */
typedef struct {
    void *nextInChain;
    uint32_t of_textures_and_bindings[14];
    uint64_t maxUniformBufferBindingSize, maxStorageBufferBindingSize;
    uint32_t of_alignments_and_vertex_buffers[3];
    uint64_t maxBufferSize;
    uint32_t of_rendering[5];
    uint32_t maxComputeWorkgroupStorageSize, maxComputeInvocationsPerWorkgroup;
    uint32_t maxComputeWorkgroupSizeX, maxComputeWorkgroupSizeY, maxComputeWorkgroupSizeZ;
    uint32_t maxComputeWorkgroupsPerDimension;
} WGPULimits;

typedef struct {
    const void *nextInChain;
    uint32_t mode;
    void (*callback)(WGPURequestDeviceStatus, WGPUDevice, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPURequestDeviceCallbackInfo;

typedef struct {
    const void *nextInChain;
    uint32_t mode;
    void (*callback)(WGPUMapAsyncStatus, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPUBufferMapCallbackInfo;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    size_t requiredFeatureCount;
    const WGPUFeatureName *requiredFeatures;
    const WGPULimits *requiredLimits;
    struct {
        const void *nextInChain;
        WGPUStringView label;
    } defaultQueue;
    struct {
        const void *nextInChain;
        uint32_t mode;
        void (*callback)(const WGPUDevice *, WGPUDeviceLostReason, WGPUStringView, void *, void *);
        void *userdata1, *userdata2;
    } deviceLostCallbackInfo;
    struct {
        const void *nextInChain;
        void (*callback)(const WGPUDevice *, WGPUErrorType, WGPUStringView, void *, void *);
        void *userdata1, *userdata2;
    } uncapturedErrorCallbackInfo;
} WGPUDeviceDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    WGPUBufferUsage usage;
    uint64_t size;
    WGPUBool mappedAtCreation;
} WGPUBufferDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    uint32_t type, count;
} WGPUQuerySetDescriptor;

typedef struct {
    WGPUChainedStruct chain;
    WGPUStringView code;
} WGPUShaderSourceWGSL;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
} WGPUShaderModuleDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    void *layout;
    struct {
        const void *nextInChain;
        WGPUShaderModule module;
        WGPUStringView entryPoint;
        size_t constantCount;
        const void *constants;
    } compute;
} WGPUComputePipelineDescriptor;

typedef struct {
    const void *nextInChain;
    uint32_t binding;
    WGPUBuffer buffer;
    uint64_t offset, size;
    void *sampler, *textureView;
} WGPUBindGroupEntry;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    WGPUBindGroupLayout layout;
    size_t entryCount;
    const WGPUBindGroupEntry *entries;
} WGPUBindGroupDescriptor;

typedef struct {
    WGPUQuerySet querySet;
    uint32_t beginningOfPassWriteIndex, endOfPassWriteIndex;
} WGPUComputePassTimestampWrites;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    const WGPUComputePassTimestampWrites *timestampWrites;
} WGPUComputePassDescriptor;

#endif
