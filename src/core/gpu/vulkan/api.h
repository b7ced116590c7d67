/* Vulkan's functions, in tables for one instance or device, and small helpers over its types.
 * Nothing is linked or global, so a program's own way of loading Vulkan is left alone. */
#pragma once

#include <stdbool.h>

#ifndef VK_NO_PROTOTYPES
#define VK_NO_PROTOTYPES
#endif
#include <vulkan/vulkan_core.h>

/* The headers name this extension only in their beta part. */
#define PORTABILITY_SUBSET "VK_KHR_portability_subset"

/* All are part of Vulkan 1.1. */
/* clang-format off */
#define INSTANCE_FUNCTIONS(X) \
    X(vkCreateDevice) \
    X(vkDestroyDevice) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkEnumerateDeviceLayerProperties) \
    X(vkGetDeviceProcAddr) \
    X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceMemoryProperties2) \
    X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceQueueFamilyProperties)

#define DEVICE_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) \
    X(vkAllocateDescriptorSets) \
    X(vkAllocateMemory) \
    X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) \
    X(vkCmdBindDescriptorSets) \
    X(vkCmdBindPipeline) \
    X(vkCmdCopyBuffer) \
    X(vkCmdDispatch) \
    X(vkCmdDispatchIndirect) \
    X(vkCmdFillBuffer) \
    X(vkCmdPipelineBarrier) \
    X(vkCmdPushConstants) \
    X(vkCmdResetQueryPool) \
    X(vkCmdWriteTimestamp) \
    X(vkCreateBuffer) \
    X(vkCreateCommandPool) \
    X(vkCreateComputePipelines) \
    X(vkCreateDescriptorPool) \
    X(vkCreateDescriptorSetLayout) \
    X(vkCreateFence) \
    X(vkCreatePipelineLayout) \
    X(vkCreateQueryPool) \
    X(vkCreateShaderModule) \
    X(vkDestroyBuffer) \
    X(vkDestroyCommandPool) \
    X(vkDestroyDescriptorPool) \
    X(vkDestroyDescriptorSetLayout) \
    X(vkDestroyFence) \
    X(vkDestroyPipeline) \
    X(vkDestroyPipelineLayout) \
    X(vkDestroyQueryPool) \
    X(vkDestroyShaderModule) \
    X(vkEndCommandBuffer) \
    X(vkFlushMappedMemoryRanges) \
    X(vkFreeMemory) \
    X(vkGetBufferMemoryRequirements) \
    X(vkGetDeviceQueue) \
    X(vkGetQueryPoolResults) \
    X(vkInvalidateMappedMemoryRanges) \
    X(vkMapMemory) \
    X(vkQueueSubmit) \
    X(vkResetCommandPool) \
    X(vkResetDescriptorPool) \
    X(vkResetFences) \
    X(vkUpdateDescriptorSets) \
    X(vkWaitForFences)
/* clang-format on */

#define DECLARE_FUNCTION(name) PFN_##name name;
struct instance_functions {
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
};
struct device_functions {
    DEVICE_FUNCTIONS(DECLARE_FUNCTION)
};
#undef DECLARE_FUNCTION

/* Each returns the name of a function that is missing, or null. */
const char *vulkan_load_instance(struct instance_functions *vk, PFN_vkGetInstanceProcAddr find,
                                 VkInstance handle);
const char *vulkan_load_device(struct device_functions *vk, PFN_vkGetDeviceProcAddr find,
                               VkDevice handle);

bool vulkan_has_extension(const VkExtensionProperties *extensions, uint32_t count,
                          const char *name);

/* Puts a Vulkan structure into the pNext chain of another. */
void vulkan_chain(void *head, void *structure);

/* The result's name as the specification spells it. */
const char *vulkan_result_name(VkResult result);
