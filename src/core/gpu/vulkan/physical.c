#include "gpu/vulkan/physical.h"

#include "gpu/vulkan/numeric.h"

#include "host/host.h"

/* Ubuntu 22.04's headers are older than this. */
#define DRIVER_ID_DOZEN 23

enum { MOST_EXTENSIONS = 2048 };

/* A driver's string, which a broken driver may leave without its terminator. */
#define TEXT(arena, array) arena_prefix(arena, array, sizeof(array))

/* A structure that the driver does not support is left zero. */
struct properties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceIDProperties ids;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceMaintenance3Properties allocation;
    VkPhysicalDeviceMaintenance4Properties buffer;
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci;
    VkPhysicalDeviceDrmPropertiesEXT drm;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget;
};

bool vulkan_physical_has(const struct vulkan_physical *physical, const char *extension)
{
    return vulkan_has_extension(physical->extensions, physical->extension_count, extension);
}

static void query_lists(struct vulkan_physical *physical, struct arena *arena)
{
    VkPhysicalDevice handle = physical->handle;
    /* Asking how many there are would take as long as listing them. */
    uint32_t count = MOST_EXTENSIONS;
    physical->extensions = arena_alloc(arena, count, sizeof *physical->extensions);
    if (physical->vk.vkEnumerateDeviceExtensionProperties(handle, NULL, &count,
                                                          physical->extensions) >= 0)
        physical->extension_count = count;

    physical->vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, NULL);
    physical->queue_families = arena_alloc(arena, count, sizeof *physical->queue_families);
    physical->vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, physical->queue_families);
    physical->queue_family_count = count;

    count = 0;
    physical->vk.vkEnumerateDeviceLayerProperties(handle, &count, NULL);
    VkLayerProperties *layers = arena_alloc(arena, count, sizeof *layers);
    physical->layers = arena_alloc(arena, count + 1, sizeof *physical->layers);
    if (physical->vk.vkEnumerateDeviceLayerProperties(handle, &count, layers) >= 0)
        for (uint32_t i = 0; i < count; i++)
            physical->layers[i] = TEXT(arena, layers[i].layerName);
}

static void query_properties(struct vulkan_physical *physical, struct properties *found)
{
#define ASK(structure, type)                                                                       \
    ((structure).sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type,                                 \
     vulkan_chain(&found->core, &(structure)))
    found->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    ASK(found->ids, ID_PROPERTIES);
    ASK(found->allocation, MAINTENANCE_3_PROPERTIES);
    ASK(physical->subgroups, SUBGROUP_PROPERTIES);
    if (physical->api_version >= VK_API_VERSION_1_2 ||
        vulkan_physical_has(physical, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        ASK(found->driver, DRIVER_PROPERTIES);
    if (physical->api_version >= VK_API_VERSION_1_3 ||
        vulkan_physical_has(physical, VK_KHR_MAINTENANCE_4_EXTENSION_NAME))
        ASK(found->buffer, MAINTENANCE_4_PROPERTIES);
    if (vulkan_physical_has(physical, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
        ASK(found->pci, PCI_BUS_INFO_PROPERTIES_EXT);
    if (vulkan_physical_has(physical, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME))
        ASK(found->drm, DRM_PROPERTIES_EXT);
#undef ASK
    physical->vk.vkGetPhysicalDeviceProperties2(physical->handle, &found->core);

    if (vulkan_physical_has(physical, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
        found->budget.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT;
        physical->vk.vkGetPhysicalDeviceMemoryProperties2(
            physical->handle, &(VkPhysicalDeviceMemoryProperties2){
                                  .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                  .pNext = &found->budget});
    }
}

static enum adapter_type adapter_type(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return ADAPTER_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return ADAPTER_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return ADAPTER_VIRTUAL;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return ADAPTER_CPU;
    default:
        return ADAPTER_OTHER;
    }
}

static void describe_identity(struct vulkan_physical *physical, const struct properties *found,
                              struct arena *arena)
{
    const VkPhysicalDeviceProperties *core = &found->core.properties;
    struct identity *identity = &physical->adapter.identity;
    *identity = (struct identity){
        .api = "vulkan",
        .name = TEXT(arena, core->deviceName),
        .vendor_id = {true, core->vendorID},
        .device_id = {true, core->deviceID},
        .type = adapter_type(core->deviceType),
        .os = host_system_name(),
    };
    if (found->driver.driverID) {
        identity->driver_id = (struct optional_id){true, (uint32_t)found->driver.driverID};
        identity->driver_name = TEXT(arena, found->driver.driverName);
        identity->driver_info = TEXT(arena, found->driver.driverInfo);
    }
    identity_decode_version(identity, (struct optional_id){true, core->driverVersion}, arena);

    /* Every driver on macOS translates to Metal, whether or not it is a portability subset. */
#ifndef __APPLE__
    if (!vulkan_physical_has(physical, PORTABILITY_SUBSET) &&
        found->driver.driverID != DRIVER_ID_DOZEN)
        return;
#endif
    identity->os_version = host_system_version(arena);
}

/* With one pool of memory, every heap is device-local. Some integrated GPUs also show a heap that
 * is not, so only a discrete GPU can be said to have two pools. */
static enum tristate unified_memory(const struct vulkan_physical *physical)
{
    for (uint32_t i = 0; i < physical->memory.memoryHeapCount; i++) {
        if (physical->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            continue;
        switch (physical->adapter.identity.type) {
        case ADAPTER_DISCRETE:
            return TRISTATE_NO;
        case ADAPTER_INTEGRATED:
        case ADAPTER_CPU:
            return TRISTATE_YES;
        default:
            return TRISTATE_UNKNOWN;
        }
    }
    return TRISTATE_YES;
}

static void describe_limits(struct vulkan_physical *physical, const struct properties *found,
                            struct arena *arena)
{
    const VkPhysicalDeviceLimits *limits = &physical->limits;
    const uint32_t version = found->core.properties.apiVersion;
    struct advertised *advertised = &physical->adapter.advertised;
    *advertised = (struct advertised){
        .api_version = arena_format(arena, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
                                    VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
        .max_invocations = limits->maxComputeWorkGroupInvocations,
        .max_shared_bytes = limits->maxComputeSharedMemorySize,
        .subgroup_size = physical->subgroups.subgroupSize,
        .max_buffer_bytes = found->allocation.maxMemoryAllocationSize,
        .max_storage_range_bytes = limits->maxStorageBufferRange,
        .unified_memory = unified_memory(physical),
    };
    for (int axis = 0; axis < 3; axis++) {
        advertised->max_local_size[axis] = limits->maxComputeWorkGroupSize[axis];
        advertised->max_workgroups[axis] = limits->maxComputeWorkGroupCount[axis];
    }
    if (found->buffer.maxBufferSize)
        advertised->max_buffer_bytes =
            MINIMUM(advertised->max_buffer_bytes, found->buffer.maxBufferSize);
    /* Some drivers give the largest number there is, and leave the heap to refuse. */
    advertised->max_buffer_bytes =
        MINIMUM(advertised->max_buffer_bytes, physical->adapter.local.memory_bytes);
}

static const char *format_uuid(const uint8_t *bytes, struct arena *arena)
{
    const char *text = "";
    for (int i = 0; i < (int)VK_UUID_SIZE; i += 2) {
        const bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        text = arena_format(arena, "%s%s%02x%02x", text, dash ? "-" : "", bytes[i], bytes[i + 1]);
    }
    return text;
}

static void describe_local(struct vulkan_physical *physical, const struct properties *found,
                           struct arena *arena)
{
    struct local *local = &physical->adapter.local;
    for (uint32_t i = 0; i < physical->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &physical->memory.memoryHeaps[i];
        if ((heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) && heap->size > local->memory_bytes) {
            local->memory_bytes = heap->size;
            local->memory_budget_bytes = found->budget.heapBudget[i];
        }
    }
    if (found->ids.sType)
        local->uuid = format_uuid(found->ids.deviceUUID, arena);
    if (found->pci.sType)
        local->pci_address =
            arena_format(arena, "%04x:%02x:%02x.%x", found->pci.pciDomain, found->pci.pciBus,
                         found->pci.pciDevice, found->pci.pciFunction);
    const enum adapter_type type = physical->adapter.identity.type;
    if (type == ADAPTER_CPU || type == ADAPTER_INTEGRATED)
        local->removable = TRISTATE_NO;
    if (type == ADAPTER_CPU)
        local->headless = TRISTATE_YES;
    physical->has_drm_card = found->drm.hasPrimary;
    physical->drm_card = found->drm.primaryMinor;
}

bool vulkan_physical_init(struct vulkan_physical *physical, const struct vulkan_instance *instance,
                          VkPhysicalDevice handle, struct arena *arena, struct error *error)
{
    *physical = (struct vulkan_physical){0};
    if (instance->api_version < VK_API_VERSION_1_1)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "the instance is for Vulkan 1.0; create it with an apiVersion of 1.1 or later");
    const char *missing =
        vulkan_load_instance(&physical->vk, instance->get_proc_addr, instance->handle);
    if (missing)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "the instance lacks %s, which is part of Vulkan 1.1; update the Vulkan loader",
                    missing);

    struct properties found = {0};
    physical->handle = handle;
    physical->vk.vkGetPhysicalDeviceProperties(handle, &found.core.properties);
    physical->vk.vkGetPhysicalDeviceMemoryProperties(handle, &physical->memory);
    physical->api_version = MINIMUM(instance->api_version, found.core.properties.apiVersion);
    query_lists(physical, arena);
    if (physical->api_version >= VK_API_VERSION_1_1)
        query_properties(physical, &found);
    physical->subgroups.pNext = NULL;
    physical->limits = found.core.properties.limits;

    describe_identity(physical, &found, arena);
    describe_local(physical, &found, arena);
    physical->build =
        arena_format(arena, "%s %s %u", format_uuid(found.core.properties.pipelineCacheUUID, arena),
                     format_uuid(found.ids.driverUUID, arena), found.core.properties.driverVersion);
    describe_limits(physical, &found, arena);
    vulkan_numeric_describe(physical, instance, arena);
    return true;
}
