/* Choosing queues and optional features, and creating the logical device. */
#include "gpu/vulkan/device.h"

#include "gpu/vulkan/numeric.h"

#include <assert.h>

struct request {
    VkDeviceCreateInfo info;
    const char *extensions[4 + NUMERIC_STRUCTURES];
    VkDeviceQueueCreateInfo queues[QUEUE_COUNT];
    VkPhysicalDeviceVulkanMemoryModelFeatures memory_model;
    VkPhysicalDeviceSubgroupSizeControlFeatures size_control;
    VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zero_initialize;
    struct numeric_request numeric;
};

static void add_extension(struct request *request, const char *name)
{
    assert(request->info.enabledExtensionCount < ARRAY_LENGTH(request->extensions));
    request->extensions[request->info.enabledExtensionCount++] = name;
}

/* Fills `features` where the adapter has the extension, or the version that took it in. */
static void query(const struct vulkan_physical *physical, struct request *request, void *features,
                  const char *extension, uint32_t core_since)
{
    if (vulkan_physical_has(physical, extension))
        add_extension(request, extension);
    else if (physical->api_version < core_since)
        return;
    physical->vk.vkGetPhysicalDeviceFeatures2(
        physical->handle,
        &(VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = features});
}

static void choose_size_control(struct device *device, struct request *request)
{
    request->size_control.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES;
    query(device->physical, request, &request->size_control,
          VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, VK_API_VERSION_1_3);
    if (!request->size_control.subgroupSizeControl)
        return;
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    device->physical->vk.vkGetPhysicalDeviceProperties2(
        device->physical->handle,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sizes});
    vulkan_chain(&request->info, &request->size_control);
    device->features.subgroup_size_may_vary = sizes.minSubgroupSize != sizes.maxSubgroupSize;
    if (!request->size_control.computeFullSubgroups ||
        !(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        return;
    device->features.min_subgroup_size = sizes.minSubgroupSize;
    device->features.max_subgroup_size = sizes.maxSubgroupSize;
    device->features.max_subgroups_per_workgroup = sizes.maxComputeWorkgroupSubgroups;
}

static uint32_t subgroup_classes(VkSubgroupFeatureFlags operations)
{
    static const struct {
        VkSubgroupFeatureFlags operation;
        uint32_t class;
    } known[] = {
        {VK_SUBGROUP_FEATURE_BASIC_BIT, GPU_SUBGROUP_BASIC},
        {VK_SUBGROUP_FEATURE_VOTE_BIT, GPU_SUBGROUP_VOTE},
        {VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, GPU_SUBGROUP_ARITHMETIC},
        {VK_SUBGROUP_FEATURE_BALLOT_BIT, GPU_SUBGROUP_BALLOT},
        {VK_SUBGROUP_FEATURE_SHUFFLE_BIT, GPU_SUBGROUP_SHUFFLE},
        {VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT, GPU_SUBGROUP_SHUFFLE_RELATIVE},
        {VK_SUBGROUP_FEATURE_CLUSTERED_BIT, GPU_SUBGROUP_CLUSTERED},
        {VK_SUBGROUP_FEATURE_QUAD_BIT, GPU_SUBGROUP_QUAD},
    };
    uint32_t classes = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(known); i++)
        if (operations & known[i].operation)
            classes |= known[i].class;
    return classes;
}

static void choose_features(struct device *device, struct request *request)
{
    const struct vulkan_physical *physical = device->physical;
    device->features.portability_subset = vulkan_physical_has(physical, PORTABILITY_SUBSET);
    if (device->features.portability_subset) /* It must be enabled where it is offered. */
        add_extension(request, PORTABILITY_SUBSET);
    if (physical->subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT)
        device->features.subgroup_classes =
            subgroup_classes(physical->subgroups.supportedOperations);

    /* Enabled without its device scope, the memory model would forbid that scope to all kernels. */
    request->memory_model.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
    query(physical, request, &request->memory_model, VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
          VK_API_VERSION_1_2);
    device->features.memory_model = request->memory_model.vulkanMemoryModel &&
                                    request->memory_model.vulkanMemoryModelDeviceScope;
    if (device->features.memory_model)
        vulkan_chain(&request->info, &request->memory_model);

    request->zero_initialize.sType =
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES;
    query(physical, request, &request->zero_initialize,
          VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME, VK_API_VERSION_1_3);
    device->features.zero_initialize_shared =
        request->zero_initialize.shaderZeroInitializeWorkgroupMemory;
    if (device->features.zero_initialize_shared)
        vulkan_chain(&request->info, &request->zero_initialize);

    choose_size_control(device, request);

    struct gpu_numerics *numeric = &device->features.numeric;
    *numeric = physical->numeric;
    /* A kernel with matrices is valid only with these two. */
    if (!device->features.memory_model || !request->size_control.subgroupSizeControl ||
        !request->size_control.computeFullSubgroups)
        numeric->offered &= ~(uint32_t)(GPU_MATRIX | GPU_MATRIX_BFLOAT16 | GPU_MATRIX_FLOAT8);
    vulkan_numeric_enable(physical, numeric->offered, &request->numeric, &request->info,
                          request->extensions);
}

/* The main queue is the first that can compute, which is the one that most programs use. The
 * second comes from another family if possible, as those are the ones that run side by side. */
static bool choose_queues(struct device *device, struct request *request)
{
    static const float priorities[QUEUE_COUNT] = {0.5f, 0.5f};
    const VkQueueFamilyProperties *families = device->physical->queue_families;
    uint32_t found = 0;
    for (uint32_t i = 0; i < device->physical->queue_family_count && found < QUEUE_COUNT; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT))
            continue;
        device->queues[found].family = i;
        request->queues[found++] =
            (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = i,
                                      .queueCount = 1,
                                      .pQueuePriorities = priorities};
    }
    if (found == 0)
        return vulkan_refuse(device, "it has no queue that can compute");
    const uint32_t first = device->queues[MAIN_QUEUE].family;
    request->info.queueCreateInfoCount = found;
    device->features.timestamp_bits = families[first].timestampValidBits;
    device->features.second_queue = found > 1 || families[first].queueCount > 1;
    if (found == 1 && device->features.second_queue) {
        device->queues[SECOND_QUEUE] = (struct queue){.family = first, .index = 1};
        request->queues[MAIN_QUEUE].queueCount = 2;
    }
    return true;
}

bool vulkan_create_device(struct device *device)
{
    if (device->physical->api_version < VK_API_VERSION_1_1) {
        vulkan_refuse(device, "the probes need Vulkan 1.1; update its driver");
        return false;
    }
    struct request request = {.info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO}};
    request.info.pQueueCreateInfos = request.queues;
    request.info.ppEnabledExtensionNames = request.extensions;
    if (!choose_queues(device, &request))
        return false;
    choose_features(device, &request);
    const struct instance_functions *vk = &device->physical->vk;
    VkDevice handle;
    if (!vulkan_check(device,
                      vk->vkCreateDevice(device->physical->handle, &request.info, NULL, &handle),
                      "vkCreateDevice"))
        return false;
    const char *missing = vulkan_load_device(&device->vk, vk->vkGetDeviceProcAddr, handle);
    if (missing) {
        vk->vkDestroyDevice(handle, NULL);
        return vulkan_refuse(device, "its driver lacks %s", missing);
    }
    device->handle = handle;
    return true;
}
