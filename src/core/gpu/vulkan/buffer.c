/* Buffers and their memory. */
#include "gpu/vulkan/device.h"

#include "base/alloc.h"

#include <stdlib.h>

/* In order of preference, up to a zero. Vulkan promises the last of each for every buffer. Cached
 * and coherent memory are both kinds that the host can map. */
static const VkMemoryPropertyFlags for_adapter[] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
static const VkMemoryPropertyFlags for_host[] = {
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    0,
};

static int find_memory_type(const struct device *device, uint32_t allowed,
                            const VkMemoryPropertyFlags *choices)
{
    const VkPhysicalDeviceMemoryProperties *memory = &device->physical->memory;
    for (; *choices; choices++) {
        /* Protected memory may be listed first, and needs a feature that is not enabled. */
        const VkMemoryPropertyFlags mask = *choices | VK_MEMORY_PROPERTY_PROTECTED_BIT;
        for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
            if ((allowed >> i & 1) && (memory->memoryTypes[i].propertyFlags & mask) == *choices)
                return (int)i;
    }
    return -1;
}

static bool buffer_init(struct device *device, struct buffer *buffer, uint32_t words,
                        const VkMemoryPropertyFlags *choices)
{
    const uint32_t families[] = {device->queues[MAIN_QUEUE].family,
                                 device->queues[SECOND_QUEUE].family};
    const bool shared = device->features.second_queue && families[0] != families[1];
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = words * WORD,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = ARRAY_LENGTH(families),
        .pQueueFamilyIndices = families,
    };
    if (!CALL(device, vkCreateBuffer, &info, NULL, &buffer->handle))
        return false;

    VkMemoryRequirements requirements;
    device->vk.vkGetBufferMemoryRequirements(device->handle, buffer->handle, &requirements);
    const int type = find_memory_type(device, requirements.memoryTypeBits, choices);
    if (type < 0)
        return vulkan_refuse(device, "the driver lacks a memory type that Vulkan requires");
    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = requirements.size,
                                             .memoryTypeIndex = (uint32_t)type};
    return CALL(device, vkAllocateMemory, &allocation, NULL, &buffer->memory) &&
           CALL(device, vkBindBufferMemory, buffer->handle, buffer->memory, 0);
}

void vulkan_buffer_finish(struct device *device, struct buffer *buffer)
{
    device->vk.vkDestroyBuffer(device->handle, buffer->handle, NULL);
    device->vk.vkFreeMemory(device->handle, buffer->memory, NULL);
}

const struct gpu_trouble *vulkan_create_buffer(void *handle, uint32_t words, void **buffer)
{
    struct device *device = handle;
    *buffer = alloc_zeroed(1, sizeof(struct buffer));
    return buffer_init(device, *buffer, words, for_adapter) ? NULL : &device->trouble;
}

void vulkan_destroy_buffer(void *handle, void *buffer)
{
    vulkan_buffer_finish(handle, buffer);
    alloc_free(buffer);
}

bool vulkan_staging_init(struct device *device, uint32_t **mapped)
{
    void *address = NULL;
    const bool ready =
        buffer_init(device, &device->staging, GPU_MAX_TRANSFER_WORDS, for_host) &&
        CALL(device, vkMapMemory, device->staging.memory, 0, VK_WHOLE_SIZE, 0, &address);
    *mapped = address;
    return ready;
}

static VkMappedMemoryRange staged_range(const struct device *device)
{
    const VkDeviceSize atom = MAXIMUM(device->physical->limits.nonCoherentAtomSize, 1);
    return (VkMappedMemoryRange){.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                 .memory = device->staging.memory,
                                 .size = (device->staged_words * WORD + atom - 1) / atom * atom};
}

bool vulkan_staging_flush(struct device *device)
{
    const VkMappedMemoryRange range = staged_range(device);
    return !range.size || CALL(device, vkFlushMappedMemoryRanges, 1, &range);
}

bool vulkan_staging_invalidate(struct device *device)
{
    const VkMappedMemoryRange range = staged_range(device);
    return !range.size || CALL(device, vkInvalidateMappedMemoryRanges, 1, &range);
}
