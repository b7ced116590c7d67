/* Choosing queues and optional features, and creating the logical device. */
#include "gpu/device.h"

#include <assert.h>

struct request {
    VkDeviceCreateInfo info;
    const char *extensions[4];
    VkDeviceQueueCreateInfo queues[QUEUE_COUNT];
    VkPhysicalDeviceVulkanMemoryModelFeatures memory_model;
    VkPhysicalDeviceSubgroupSizeControlFeatures size_control;
    VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zero_initialize;
};

static void add_extension(struct request *request, const char *name)
{
    assert(request->info.enabledExtensionCount < ARRAY_LENGTH(request->extensions));
    request->extensions[request->info.enabledExtensionCount++] = name;
}

/* Fills `features` where the adapter has the extension, or the version that took it in. */
static void query(const struct physical *physical, struct request *request, void *features,
                  const char *extension, uint32_t core_since)
{
    if (physical_has(physical, extension))
        add_extension(request, extension);
    else if (physical->api_version < core_since)
        return;
    vkGetPhysicalDeviceFeatures2(
        physical->handle,
        &(VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = features});
}

static void choose_size_control(struct gpu *gpu, struct request *request)
{
    request->size_control.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES;
    query(gpu->physical, request, &request->size_control,
          VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, VK_API_VERSION_1_3);
    if (!request->size_control.subgroupSizeControl)
        return;
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    vkGetPhysicalDeviceProperties2(
        gpu->physical->handle,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sizes});
    chain(&request->info, &request->size_control);
    gpu->features.subgroup_size_may_vary = sizes.minSubgroupSize != sizes.maxSubgroupSize;
    if (!request->size_control.computeFullSubgroups ||
        !(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        return;
    gpu->features.min_subgroup_size = sizes.minSubgroupSize;
    gpu->features.max_subgroup_size = sizes.maxSubgroupSize;
    gpu->features.max_subgroups_per_workgroup = sizes.maxComputeWorkgroupSubgroups;
}

static void choose_features(struct gpu *gpu, struct request *request)
{
    const struct physical *physical = gpu->physical;
    gpu->features.portability_subset = physical_has(physical, PORTABILITY_SUBSET);
    if (gpu->features.portability_subset) /* It must be enabled where it is offered. */
        add_extension(request, PORTABILITY_SUBSET);
    if (physical->subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT)
        gpu->features.subgroup_classes = physical->subgroups.supportedOperations;

    /* Enabled without its device scope, the memory model would forbid that scope to all kernels. */
    request->memory_model.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
    query(physical, request, &request->memory_model, VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
          VK_API_VERSION_1_2);
    gpu->features.memory_model = request->memory_model.vulkanMemoryModel &&
                                 request->memory_model.vulkanMemoryModelDeviceScope;
    if (gpu->features.memory_model)
        chain(&request->info, &request->memory_model);

    request->zero_initialize.sType =
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES;
    query(physical, request, &request->zero_initialize,
          VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME, VK_API_VERSION_1_3);
    gpu->features.zero_initialize_shared =
        request->zero_initialize.shaderZeroInitializeWorkgroupMemory;
    if (gpu->features.zero_initialize_shared)
        chain(&request->info, &request->zero_initialize);

    choose_size_control(gpu, request);
}

/* The main queue is the first that can compute, which is the one that most programs use. The
 * second comes from another family if possible, as those are the ones that run side by side. */
static bool choose_queues(struct gpu *gpu, struct request *request)
{
    static const float priorities[QUEUE_COUNT] = {0.5f, 0.5f};
    const VkQueueFamilyProperties *families = gpu->physical->queue_families;
    uint32_t found = 0;
    for (uint32_t i = 0; i < gpu->physical->queue_family_count && found < QUEUE_COUNT; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT))
            continue;
        gpu->queues[found].family = i;
        request->queues[found++] =
            (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = i,
                                      .queueCount = 1,
                                      .pQueuePriorities = priorities};
    }
    if (found == 0) {
        gpu_fail(gpu, FAILURE_DRIVER, "it has no queue that can compute");
        return false;
    }
    const uint32_t first = gpu->queues[MAIN_QUEUE].family;
    request->info.queueCreateInfoCount = found;
    gpu->features.timestamp_bits = families[first].timestampValidBits;
    gpu->features.second_queue = found > 1 || families[first].queueCount > 1;
    if (found == 1 && gpu->features.second_queue) {
        gpu->queues[SECOND_QUEUE] = (struct queue){.family = first, .index = 1};
        request->queues[MAIN_QUEUE].queueCount = 2;
    }
    return true;
}

bool device_open(struct gpu *gpu)
{
    if (gpu->physical->api_version < VK_API_VERSION_1_1) {
        gpu_fail(gpu, FAILURE_DRIVER, "the probes need Vulkan 1.1; update its driver");
        return false;
    }
    struct request request = {.info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO}};
    request.info.pQueueCreateInfos = request.queues;
    request.info.ppEnabledExtensionNames = request.extensions;
    if (!choose_queues(gpu, &request))
        return false;
    choose_features(gpu, &request);
    VkDevice device;
    if (!CALL(gpu, vkCreateDevice, gpu->physical->handle, &request.info, NULL, &device))
        return false;
    gpu->device = device;
    return true;
}
