/* Memory as a phone has it: types that a buffer must not take, and a host cache that the adapter
 * does not see. */
#include "layer.h"

#include <string.h>

enum { LAZY_TYPE, PROTECTED_TYPE, HOST_TYPE, TYPE_COUNT };

struct memory {
    VkDeviceSize bytes;
    char *real, *cache; /* while mapped, if it is not coherent */
};

#define MEMORY_OF(device, handle) RECORD(struct memory, device, MEMORY, handle)

static const struct rule *memory_rule(const char *adapter)
{
    return next_rule(NULL, "memory", &(struct event){.adapter = adapter});
}

void change_memory_types(const char *adapter, VkPhysicalDeviceMemoryProperties *memory)
{
    const struct rule *rule = memory_rule(adapter);
    if (!rule)
        return;
    const VkMemoryPropertyFlags flags[TYPE_COUNT] = {
        [LAZY_TYPE] = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
        [PROTECTED_TYPE] = VK_MEMORY_PROPERTY_PROTECTED_BIT,
        [HOST_TYPE] = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                      (rule_word(rule, "coherent", 0) ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                                      : VK_MEMORY_PROPERTY_HOST_CACHED_BIT),
    };
    memory->memoryTypeCount = TYPE_COUNT;
    for (size_t i = 0; i < TYPE_COUNT; i++)
        memory->memoryTypes[i] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | flags[i], 0};
}

void fault_GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                       VkMemoryRequirements *requirements)
{
    DEVICE_OF(device)->GetBufferMemoryRequirements(device, buffer, requirements);
    if (memory_rule(DEVICE_OF(device)->adapter))
        requirements->memoryTypeBits = 1 << PROTECTED_TYPE | 1 << HOST_TYPE;
}

VkResult fault_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    struct device *next = DEVICE_OF(device);
    VkMemoryAllocateInfo changed = *info;
    if (info->allocationSize > largest_allocation(next->adapter, UINT64_MAX))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (memory_rule(next->adapter)) {
        if (info->memoryTypeIndex != HOST_TYPE)
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        changed.memoryTypeIndex = 0;
    }
    const VkResult result = next->AllocateMemory(device, &changed, allocator, handle);
    if (result == VK_SUCCESS)
        *MEMORY_OF(device, *handle) = (struct memory){.bytes = info->allocationSize};
    return result;
}

VkResult fault_MapMemory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
                         VkDeviceSize bytes, VkMemoryMapFlags flags, void **mapped)
{
    struct device *next = DEVICE_OF(device);
    const struct rule *rule = memory_rule(next->adapter);
    if (!rule || rule_word(rule, "coherent", 0))
        return next->MapMemory(device, handle, offset, bytes, flags, mapped);
    const VkResult result = next->MapMemory(device, handle, 0, VK_WHOLE_SIZE, flags, mapped);
    if (result == VK_SUCCESS) {
        struct memory *memory = MEMORY_OF(device, handle);
        memory->real = *mapped;
        memory->cache = object_record(device, HOST_CACHE, (uint64_t)handle, memory->bytes);
        *mapped = memory->cache + offset;
    }
    return result;
}

static void copy_ranges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges,
                        bool to_host)
{
    const struct rule *rule = memory_rule(DEVICE_OF(device)->adapter);
    if (!rule || strcmp(rule_text(rule, "ignore", ""), to_host ? "invalidate" : "flush") == 0)
        return;
    for (const VkMappedMemoryRange *range = ranges; range != ranges + count; range++) {
        const struct memory *memory = MEMORY_OF(device, range->memory);
        if (memory->cache)
            memcpy((to_host ? memory->cache : memory->real) + range->offset,
                   (to_host ? memory->real : memory->cache) + range->offset,
                   MINIMUM(range->size, memory->bytes - range->offset));
    }
}

VkResult fault_FlushMappedMemoryRanges(VkDevice device, uint32_t count,
                                       const VkMappedMemoryRange *ranges)
{
    copy_ranges(device, count, ranges, false);
    return DEVICE_OF(device)->FlushMappedMemoryRanges(device, count, ranges);
}

VkResult fault_InvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                            const VkMappedMemoryRange *ranges)
{
    struct device *next = DEVICE_OF(device);
    const VkResult result = next->InvalidateMappedMemoryRanges(device, count, ranges);
    if (!next->awaits_host_barrier)
        copy_ranges(device, count, ranges, true);
    return result;
}

void fault_CmdCopyBuffer(VkCommandBuffer handle, VkBuffer from, VkBuffer to, uint32_t count,
                         const VkBufferCopy *regions)
{
    DEVICE_OF(handle)->CmdCopyBuffer(handle, from, to, count, regions);
    DEVICE_OF(handle)->awaits_host_barrier = true;
}

void fault_CmdPipelineBarrier(VkCommandBuffer handle, VkPipelineStageFlags before,
                              VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                              const VkMemoryBarrier *barriers, uint32_t buffer_count,
                              const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                              const VkImageMemoryBarrier *images)
{
    struct device *next = DEVICE_OF(handle);
    EACH_RULE (rule, "unorder", &(struct event){.adapter = next->adapter})
        if (after & rule_word(rule, "stages", UINT32_MAX))
            return;
    next->CmdPipelineBarrier(handle, before, after, flags, count, barriers, buffer_count, buffers,
                             image_count, images);
    for (uint32_t i = 0; i < count; i++)
        if (barriers[i].dstAccessMask & VK_ACCESS_HOST_READ_BIT)
            next->awaits_host_barrier = false;
}
