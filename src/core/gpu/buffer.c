/* Buffers, and moving words into and out of them. */
#include "gpu/device.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define WORD ((VkDeviceSize)sizeof(uint32_t))

/* In order of preference, up to a zero. Vulkan promises the last of each for every buffer. Cached
 * and coherent memory are both kinds that the host can map. */
static const VkMemoryPropertyFlags for_adapter[] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
static const VkMemoryPropertyFlags for_host[] = {
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    0,
};

static int find_memory_type(const struct gpu *gpu, uint32_t allowed,
                            const VkMemoryPropertyFlags *choices)
{
    const VkPhysicalDeviceMemoryProperties *memory = &gpu->physical->memory;
    for (; *choices; choices++) {
        /* Protected memory may be listed first, and needs a feature that is not enabled. */
        const VkMemoryPropertyFlags mask = *choices | VK_MEMORY_PROPERTY_PROTECTED_BIT;
        for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
            if ((allowed >> i & 1) && (memory->memoryTypes[i].propertyFlags & mask) == *choices)
                return (int)i;
    }
    return -1;
}

static bool buffer_init(struct gpu *gpu, struct gpu_buffer *buffer,
                        const VkMemoryPropertyFlags *choices)
{
    const uint32_t families[] = {gpu->queues[MAIN_QUEUE].family, gpu->queues[SECOND_QUEUE].family};
    const bool shared = gpu->features.second_queue && families[0] != families[1];
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->words * WORD,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = ARRAY_LENGTH(families),
        .pQueueFamilyIndices = families,
    };
    if (!CALL(gpu, vkCreateBuffer, gpu->device, &info, NULL, &buffer->handle))
        return false;

    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &requirements);
    const int type = find_memory_type(gpu, requirements.memoryTypeBits, choices);
    if (type < 0) {
        gpu_fail(gpu, FAILURE_DRIVER, "the driver lacks a memory type that Vulkan requires");
        return false;
    }
    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = requirements.size,
                                             .memoryTypeIndex = (uint32_t)type};
    return CALL(gpu, vkAllocateMemory, gpu->device, &allocation, NULL, &buffer->memory) &&
           CALL(gpu, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0);
}

void buffer_finish(struct gpu *gpu, struct gpu_buffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

bool staging_init(struct gpu *gpu)
{
    gpu->staging.words = GPU_MAX_TRANSFER_WORDS;
    void *mapped = NULL;
    const bool ready =
        buffer_init(gpu, &gpu->staging, for_host) &&
        CALL(gpu, vkMapMemory, gpu->device, gpu->staging.memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    gpu->staged = mapped;
    return ready;
}

static VkMappedMemoryRange staged_range(const struct gpu *gpu)
{
    const VkDeviceSize atom = MAXIMUM(gpu->physical->limits.nonCoherentAtomSize, 1);
    return (VkMappedMemoryRange){.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                 .memory = gpu->staging.memory,
                                 .size = (gpu->staged_words * WORD + atom - 1) / atom * atom};
}

void staging_flush(struct gpu *gpu)
{
    const VkMappedMemoryRange range = staged_range(gpu);
    if (range.size && !gpu->failure)
        CALL(gpu, vkFlushMappedMemoryRanges, gpu->device, 1, &range);
}

void staging_invalidate(struct gpu *gpu)
{
    const VkMappedMemoryRange range = staged_range(gpu);
    if (range.size && !gpu->failure)
        CALL(gpu, vkInvalidateMappedMemoryRanges, gpu->device, 1, &range);
}

static uint64_t largest_buffer_bytes(const struct gpu *gpu)
{
    const struct advertised *limits = &gpu_adapter(gpu)->advertised;
    return MINIMUM(limits->max_storage_range_bytes, limits->max_buffer_bytes);
}

struct gpu_buffer *gpu_buffer(struct gpu *gpu, size_t words)
{
    struct gpu_buffer *buffer = alloc_zeroed(1, sizeof *buffer);
    *buffer = (struct gpu_buffer){.next = gpu->buffers, .words = words};
    gpu->buffers = buffer;
    if (words * WORD > largest_buffer_bytes(gpu))
        gpu_fail(gpu, FAILURE_DRIVER, "the adapter cannot bind a buffer of %zu words", words);
    if (!gpu->failure && buffer_init(gpu, buffer, for_adapter))
        gpu_fill(gpu, buffer, 0, words, GPU_SENTINEL);
    return buffer;
}

void buffers_release(struct gpu *gpu)
{
    while (gpu->buffers) {
        struct gpu_buffer *buffer = gpu->buffers;
        gpu->buffers = buffer->next;
        buffer_finish(gpu, buffer);
        free(buffer);
    }
}

size_t gpu_affordable_words(const struct gpu *gpu)
{
    const struct adapter *adapter = gpu_adapter(gpu);
    const uint64_t free_bytes = adapter->local.memory_budget_bytes
                                    ? adapter->local.memory_budget_bytes
                                    : adapter->local.memory_bytes;
    /* With unified memory a buffer is the host's memory too. */
    const uint64_t modest =
        adapter->advertised.unified_memory == TRISTATE_NO ? 4ull << 30 : 128 << 20;
    const uint64_t most = MINIMUM(modest, largest_buffer_bytes(gpu));
    return (size_t)(MINIMUM(free_bytes / 8, most) / WORD);
}

static VkCommandBuffer next_transfer(struct gpu *gpu, const struct gpu_buffer *buffer, size_t first,
                                     size_t words)
{
    assert(words > 0 && first + words <= buffer->words);
    return queue_next(gpu, &gpu->queues[MAIN_QUEUE], VK_PIPELINE_STAGE_TRANSFER_BIT);
}

/* Returns the first of `words` unused words of the staging buffer. */
static size_t stage(struct gpu *gpu, size_t words)
{
    assert(gpu->staged_words + words <= GPU_MAX_TRANSFER_WORDS);
    gpu->staged_words += words;
    return gpu->staged_words - words;
}

void gpu_fill(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
              uint32_t value)
{
    VkCommandBuffer commands = next_transfer(gpu, buffer, first, words);
    if (commands)
        vkCmdFillBuffer(commands, buffer->handle, first * WORD, words * WORD, value);
}

void gpu_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
               const void *data)
{
    VkCommandBuffer commands = next_transfer(gpu, buffer, first, words);
    if (!commands)
        return;
    const size_t staged = stage(gpu, words);
    memcpy(gpu->staged + staged, data, words * WORD);
    vkCmdCopyBuffer(commands, gpu->staging.handle, buffer->handle, 1,
                    &(VkBufferCopy){staged * WORD, first * WORD, words * WORD});
}

const void *gpu_read(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words)
{
    const size_t staged = stage(gpu, words);
    /* What an earlier submission left here must not pass for the result of one that was dropped. */
    for (size_t i = 0; i < words; i++)
        gpu->staged[staged + i] = GPU_SENTINEL;
    span_close(gpu);
    VkCommandBuffer commands = next_transfer(gpu, buffer, first, words);
    if (commands)
        vkCmdCopyBuffer(commands, buffer->handle, gpu->staging.handle, 1,
                        &(VkBufferCopy){first * WORD, staged * WORD, words * WORD});
    return gpu->staged + staged;
}
