/* What the layer remembers of each Vulkan object, and the calls that it takes over. */
#pragma once

#include "base/macros.h"
#include "rules.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define ADAPTER_HOOKS(X)                                                                           \
    X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties)                              \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2)   \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceMemoryProperties2)                     \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceQueueFamilyProperties2)
#define DEVICE_HOOKS(X)                                                                            \
    X(CreateShaderModule) X(CreateComputePipelines) X(CreateBuffer) X(UpdateDescriptorSets)        \
    X(AllocateDescriptorSets) X(GetDeviceQueue) X(CreateCommandPool)                               \
    X(GetBufferMemoryRequirements) X(AllocateMemory) X(MapMemory) X(FlushMappedMemoryRanges)       \
    X(InvalidateMappedMemoryRanges) X(CmdCopyBuffer) X(CmdPipelineBarrier)                         \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch)                 \
    X(CmdDispatchIndirect) X(QueueSubmit) X(WaitForFences) X(GetFenceStatus)                       \
    X(WaitSemaphores) X(GetQueryPoolResults)
#define INSTANCE_CALLS(X) ADAPTER_HOOKS(X) X(DestroyInstance) X(GetInstanceProcAddr)
#define DEVICE_CALLS(X)                                                                            \
    DEVICE_HOOKS(X) X(DestroyDevice) X(GetDeviceProcAddr) X(DestroyShaderModule) X(CmdFillBuffer)

#define DECLARE_HOOK(name) __typeof__(*(PFN_vk##name)0) fault_##name;
ADAPTER_HOOKS(DECLARE_HOOK) DEVICE_HOOKS(DECLARE_HOOK)

#define DECLARE_CALL(name) PFN_vk##name name;
    /* clang-format on */

    /* The calls are those of the next layer or the driver. */
    struct instance {
    INSTANCE_CALLS(DECLARE_CALL)
    PFN_vkGetInstanceProcAddr find_adapter_call; /* for those that the loader does not know */
    VkInstance handle;
};

struct device {
    DEVICE_CALLS(DECLARE_CALL)
    char adapter[MAX_NAME];
    atomic_bool lost;
    bool vanishing; /* it will be lost, unannounced, in the next submission */
    bool vanished;
    bool exhausted;           /* the next wait runs out of memory */
    bool awaits_host_barrier; /* since the last copy */
    /* How many times slower the commands being recorded are, and those last submitted. */
    _Atomic double recorded_slowness, slowness;
    const char *slow_log;
    char slow_kernel[MAX_NAME];
    double submitted_cpu_ns;
    _Atomic double submitted_ns; /* zero once the wait for them has been stretched */
    uint64_t busy_ticks;         /* of all spans so far */
};

enum object_kind {
    INSTANCE,
    DEVICE,
    MODULE,
    PIPELINE,
    BUFFER,
    DESCRIPTOR_SET,
    COMMAND_BUFFER,
    QUEUE,
    MEMORY,
    HOST_CACHE
};

/* The record of a handle, zeroed when first asked for. `owner` is a dispatchable handle, and all
 * those of one instance or one device are the same owner. */
void *object_record(const void *owner, enum object_kind kind, uint64_t handle, size_t bytes);
#define RECORD(type, owner, kind, handle)                                                          \
    ((type *)object_record(owner, kind, (uint64_t)(handle), sizeof(type)))
#define INSTANCE_OF(owner) RECORD(struct instance, owner, INSTANCE, 0)
#define DEVICE_OF(owner) RECORD(struct device, owner, DEVICE, 0)

/* Frees the records of an instance or device. */
void objects_forget(const void *owner);

/* The driver's own properties, whatever the faults. */
VkPhysicalDeviceProperties true_properties(VkPhysicalDevice adapter);

/* adapter.c. Here and below, a string for an adapter is its true name. */
VkDeviceSize largest_allocation(const char *adapter, VkDeviceSize otherwise);

/* matrices.c */
PFN_vkVoidFunction matrix_hook(const char *name); /* null where no rule needs one */
void offer_matrix_types(VkBaseOutStructure *features);

/* memory.c */
void change_memory_types(const char *adapter, VkPhysicalDeviceMemoryProperties *memory);

/* families.c */
bool invents_queues(const char *adapter);
VkQueue real_queue(VkQueue handle);
