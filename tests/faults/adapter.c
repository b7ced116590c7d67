/* Faults in what an adapter says of itself. */
#include "layer.h"

#include <stdio.h>
#include <string.h>

VkPhysicalDeviceProperties true_properties(VkPhysicalDevice adapter)
{
    VkPhysicalDeviceProperties properties;
    INSTANCE_OF(adapter)->GetPhysicalDeviceProperties(adapter, &properties);
    return properties;
}

static const struct rule *next_adapter_rule(const struct rule *rule, const char *fault,
                                            VkPhysicalDevice adapter)
{
    VkPhysicalDeviceProperties properties = true_properties(adapter);
    return next_rule(rule, fault, &(struct event){.adapter = properties.deviceName});
}

#define EACH_ADAPTER_RULE(rule, fault, adapter)                                                    \
    for (const struct rule *(rule) = NULL; ((rule) = next_adapter_rule(rule, fault, adapter));)

static void override(VkPhysicalDevice adapter, const char *fault, const char *key, uint32_t *value)
{
    EACH_ADAPTER_RULE (rule, fault, adapter)
        *value = rule_word(rule, key, *value);
}

static bool hidden(VkPhysicalDevice adapter, const char *key, const char *name)
{
    EACH_ADAPTER_RULE (rule, "hide", adapter) {
        const char *value = rule_text(rule, key, "");
        if (strcmp(value, name) == 0 || strcmp(value, "all") == 0)
            return true;
    }
    return false;
}

VkResult fault_EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                        VkPhysicalDevice *adapters)
{
    VkResult result = INSTANCE_OF(instance)->EnumeratePhysicalDevices(instance, count, adapters);
    for (uint32_t i = 0; adapters && result >= 0 && i < *count; i++) {
        VkPhysicalDeviceProperties properties;
        INSTANCE_OF(instance)->GetPhysicalDeviceProperties(adapters[i], &properties);
        if (interrupt(&(struct event){.place = "enumerate", .adapter = properties.deviceName}))
            return VK_ERROR_DEVICE_LOST;
    }
    return result;
}

VkResult fault_EnumerateDeviceExtensionProperties(VkPhysicalDevice adapter, const char *layer,
                                                  uint32_t *count, VkExtensionProperties *list)
{
    struct instance *next = INSTANCE_OF(adapter);
    if (layer)
        return next->EnumerateDeviceExtensionProperties(adapter, layer, count, list);
    VkExtensionProperties all[512];
    uint32_t total = ARRAY_LENGTH(all) - MAX_RULES, shown = 0;
    VkResult result = next->EnumerateDeviceExtensionProperties(adapter, NULL, &total, all);
    if (result < 0)
        return result;
    for (uint32_t i = 0; i < total; i++)
        if (!hidden(adapter, "extension", all[i].extensionName))
            all[shown++] = all[i];
    EACH_ADAPTER_RULE (rule, "require", adapter) {
        all[shown].specVersion = 1;
        snprintf(all[shown++].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s",
                 rule_text(rule, "extension", ""));
    }
    *count = list ? MINIMUM(*count, shown) : shown;
    if (list)
        memcpy(list, all, *count * sizeof *list);
    return *count < shown ? VK_INCOMPLETE : VK_SUCCESS;
}

static void rename_adapter(const struct rule *rule, VkPhysicalDeviceProperties *properties)
{
    static const char *const types[] = {"other", "integrated", "discrete", "virtual", "cpu"};
    const char *name = rule_text(rule, "name", NULL);
    if (name)
        snprintf(properties->deviceName, sizeof properties->deviceName, "%s", name);
    for (size_t i = 0; i < ARRAY_LENGTH(types); i++)
        if (strcmp(types[i], rule_text(rule, "type", "")) == 0)
            properties->deviceType = (VkPhysicalDeviceType)i;
    properties->vendorID = rule_word(rule, "vendor", properties->vendorID);
    properties->deviceID = rule_word(rule, "device", properties->deviceID);
    properties->driverVersion = rule_word(rule, "driver_version", properties->driverVersion);
}

/* The least that Vulkan allows, of all that bears on compute kernels. */
static void take_least(VkPhysicalDeviceLimits *limits)
{
    limits->maxComputeWorkGroupInvocations = 128;
    limits->maxComputeSharedMemorySize = 16384;
    for (size_t axis = 0; axis < 3; axis++) {
        limits->maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
        limits->maxComputeWorkGroupCount[axis] = 65535;
    }
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxMemoryAllocationCount = 4096;
    limits->maxBoundDescriptorSets = 4;
    limits->maxPerStageDescriptorStorageBuffers = 4;
    limits->maxDescriptorSetStorageBuffers = 24;
    limits->minStorageBufferOffsetAlignment = 256;
    limits->nonCoherentAtomSize = 256;
}

VkDeviceSize largest_allocation(const char *adapter, VkDeviceSize otherwise)
{
    EACH_RULE (rule, "limit", &(struct event){.adapter = adapter}) {
        const uint32_t mebibytes =
            rule_word(rule, "allocation_mib", rule_word(rule, "least", 0) ? 1024 : 0);
        otherwise = mebibytes ? (VkDeviceSize)mebibytes << 20 : otherwise;
    }
    return otherwise;
}

void fault_GetPhysicalDeviceProperties(VkPhysicalDevice adapter,
                                       VkPhysicalDeviceProperties *properties)
{
    *properties = true_properties(adapter);
    VkPhysicalDeviceLimits *limits = &properties->limits;
    EACH_ADAPTER_RULE (rule, "limit", adapter)
        if (rule_word(rule, "least", 0))
            take_least(limits);
    override(adapter, "limit", "invocations", &limits->maxComputeWorkGroupInvocations);
    override(adapter, "limit", "shared_bytes", &limits->maxComputeSharedMemorySize);
    override(adapter, "limit", "storage_range", &limits->maxStorageBufferRange);
    for (size_t axis = 0; axis < 3; axis++) {
        override(adapter, "limit", "local_size", &limits->maxComputeWorkGroupSize[axis]);
        override(adapter, "limit", "workgroups", &limits->maxComputeWorkGroupCount[axis]);
    }
    EACH_ADAPTER_RULE (rule, "timestamps", adapter) {
        if (rule_word(rule, "bits", 64) == 0)
            limits->timestampComputeAndGraphics = VK_FALSE;
        limits->timestampPeriod *= (float)rule_number(rule, "period", 1);
    }
    EACH_ADAPTER_RULE (rule, "version", adapter)
        properties->apiVersion = VK_MAKE_API_VERSION(0, 1, rule_word(rule, "minor", 1), 0);
    EACH_ADAPTER_RULE (rule, "rename", adapter)
        rename_adapter(rule, properties);
}

static void change_subgroups(VkPhysicalDevice adapter, uint32_t *size, uint32_t *classes)
{
    override(adapter, "limit", "subgroup_size", size);
    override(adapter, "limit", "subgroup_classes", classes);
}

static void change_uuid(VkPhysicalDevice adapter, uint8_t *uuid)
{
    EACH_ADAPTER_RULE (rule, "rename", adapter)
        if (rule_text(rule, "uuid", NULL))
            memset(uuid, (uint8_t)rule_word(rule, "uuid", 0), VK_UUID_SIZE);
}

void fault_GetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *all)
{
    INSTANCE_OF(adapter)->GetPhysicalDeviceProperties2(adapter, all);
    fault_GetPhysicalDeviceProperties(adapter, &all->properties);
    for (VkBaseOutStructure *part = all->pNext; part; part = part->pNext) {
        if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
            VkPhysicalDeviceSubgroupProperties *subgroup = (void *)part;
            change_subgroups(adapter, &subgroup->subgroupSize, &subgroup->supportedOperations);
        } else if (part->sType ==
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
            VkPhysicalDeviceSubgroupSizeControlProperties *sizes = (void *)part;
            override(adapter, "limit", "min_subgroup_size", &sizes->minSubgroupSize);
            override(adapter, "limit", "subgroups", &sizes->maxComputeWorkgroupSubgroups);
        } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
            VkDeviceSize *largest =
                &((VkPhysicalDeviceMaintenance3Properties *)part)->maxMemoryAllocationSize;
            *largest = largest_allocation(true_properties(adapter).deviceName, *largest);
        } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES) {
            change_uuid(adapter, ((VkPhysicalDeviceIDProperties *)part)->deviceUUID);
        } else if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
            VkPhysicalDeviceVulkan11Properties *core = (void *)part;
            change_subgroups(adapter, &core->subgroupSize, &core->subgroupSupportedOperations);
            change_uuid(adapter, core->deviceUUID);
        }
    }
}

void fault_GetPhysicalDeviceFeatures2(VkPhysicalDevice adapter, VkPhysicalDeviceFeatures2 *all)
{
#define FEATURE(name, tag, type, field)                                                            \
    {                                                                                              \
        name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag##_FEATURES,                                  \
            offsetof(VkPhysicalDevice##type##Features, field)                                      \
    }
    static const struct {
        const char *name;
        VkStructureType type;
        size_t offset;
    } features[] = {
        FEATURE("memory_model", VULKAN_MEMORY_MODEL, VulkanMemoryModel, vulkanMemoryModel),
        FEATURE("memory_model", VULKAN_MEMORY_MODEL, VulkanMemoryModel,
                vulkanMemoryModelDeviceScope),
        FEATURE("memory_model", VULKAN_1_2, Vulkan12, vulkanMemoryModel),
        FEATURE("memory_model", VULKAN_1_2, Vulkan12, vulkanMemoryModelDeviceScope),
        FEATURE("size_control", SUBGROUP_SIZE_CONTROL, SubgroupSizeControl, subgroupSizeControl),
        FEATURE("size_control", VULKAN_1_3, Vulkan13, subgroupSizeControl),
        FEATURE("zero_initialize", ZERO_INITIALIZE_WORKGROUP_MEMORY, ZeroInitializeWorkgroupMemory,
                shaderZeroInitializeWorkgroupMemory),
        FEATURE("zero_initialize", VULKAN_1_3, Vulkan13, shaderZeroInitializeWorkgroupMemory),
        FEATURE("float16", SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderFloat16),
        FEATURE("int8", SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderInt8),
        FEATURE("storage_16", 16BIT_STORAGE, 16BitStorage, storageBuffer16BitAccess),
        FEATURE("storage_8", 8BIT_STORAGE, 8BitStorage, storageBuffer8BitAccess),
        FEATURE("dot_product", SHADER_INTEGER_DOT_PRODUCT, ShaderIntegerDotProduct,
                shaderIntegerDotProduct),
    };
    INSTANCE_OF(adapter)->GetPhysicalDeviceFeatures2(adapter, all);
    for (VkBaseOutStructure *part = all->pNext; part; part = part->pNext) {
        offer_matrix_types(part);
        for (size_t i = 0; i < ARRAY_LENGTH(features); i++)
            if (features[i].type == part->sType && hidden(adapter, "feature", features[i].name))
                memset((char *)part + features[i].offset, 0, sizeof(VkBool32));
    }
}

void fault_GetPhysicalDeviceMemoryProperties(VkPhysicalDevice adapter,
                                             VkPhysicalDeviceMemoryProperties *memory)
{
    INSTANCE_OF(adapter)->GetPhysicalDeviceMemoryProperties(adapter, memory);
    change_memory_types(true_properties(adapter).deviceName, memory);
    uint32_t mebibytes = 0;
    override(adapter, "limit", "heap_mib", &mebibytes);
    for (uint32_t i = 0; mebibytes && i < memory->memoryHeapCount; i++)
        memory->memoryHeaps[i].size = (VkDeviceSize)mebibytes << 20;
}

void fault_GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice adapter,
                                              VkPhysicalDeviceMemoryProperties2 *all)
{
    INSTANCE_OF(adapter)->GetPhysicalDeviceMemoryProperties2(adapter, all);
    fault_GetPhysicalDeviceMemoryProperties(adapter, &all->memoryProperties);
    for (VkBaseOutStructure *part = all->pNext; part; part = part->pNext) {
        if (part->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)
            continue;
        VkDeviceSize *budgets = ((VkPhysicalDeviceMemoryBudgetPropertiesEXT *)part)->heapBudget;
        for (uint32_t i = 0; i < all->memoryProperties.memoryHeapCount; i++)
            budgets[i] = MINIMUM(budgets[i], all->memoryProperties.memoryHeaps[i].size);
    }
}
