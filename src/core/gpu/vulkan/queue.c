/* Ordering commands, submitting them and waiting. */
#include "gpu/vulkan/device.h"

#include <string.h>

static bool queue_init(struct device *device, struct queue *queue)
{
    device->vk.vkGetDeviceQueue(device->handle, queue->family, queue->index, &queue->handle);
    /* Makes visible whatever another queue wrote before this one's first command. */
    queue->last_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = queue->family};
    if (!CALL(device, vkCreateCommandPool, &pool, NULL, &queue->pool))
        return false;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return CALL(device, vkAllocateCommandBuffers, &commands, &queue->commands) &&
           CALL(device, vkCreateFence, &fence, NULL, &queue->fence);
}

bool vulkan_queues_init(struct device *device)
{
    const VkQueryPoolCreateInfo timestamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                              .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                              .queryCount = TIMESTAMP_COUNT};
    return queue_init(device, &device->queues[MAIN_QUEUE]) &&
           (!device->features.second_queue || queue_init(device, &device->queues[SECOND_QUEUE])) &&
           (!device->features.timestamp_bits ||
            CALL(device, vkCreateQueryPool, &timestamps, NULL, &device->timestamps));
}

void vulkan_queues_finish(struct device *device)
{
    for (int i = 0; i < QUEUE_COUNT; i++) {
        device->vk.vkDestroyFence(device->handle, device->queues[i].fence, NULL);
        device->vk.vkDestroyCommandPool(device->handle, device->queues[i].pool, NULL);
    }
    device->vk.vkDestroyQueryPool(device->handle, device->timestamps, NULL);
}

static VkAccessFlags stage_reads(VkPipelineStageFlags stage)
{
    VkAccessFlags access = 0;
    if (stage & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT)
        access |= VK_ACCESS_SHADER_READ_BIT;
    if (stage & VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT)
        access |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    if (stage & VK_PIPELINE_STAGE_TRANSFER_BIT)
        access |= VK_ACCESS_TRANSFER_READ_BIT;
    return access;
}

static VkAccessFlags stage_writes(VkPipelineStageFlags stage)
{
    return stage & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT
                                                  : VK_ACCESS_SHADER_WRITE_BIT;
}

/* Barriers chain, so each need only name the command before it. That keeps the one between two
 * dispatches as light as a program's own would be. */
static void barrier(const struct device *device, const struct queue *queue,
                    VkPipelineStageFlags stage, VkAccessFlags access)
{
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = stage_writes(queue->last_stage),
                                    .dstAccessMask = access};
    device->vk.vkCmdPipelineBarrier(queue->commands, queue->last_stage, stage, 0, 1, &memory, 0,
                                    NULL, 0, NULL);
}

bool vulkan_queue_next(struct device *device, struct queue *queue, VkPipelineStageFlags stage)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!queue->recording &&
        !vulkan_check(device, device->vk.vkBeginCommandBuffer(queue->commands, &begin),
                      "vkBeginCommandBuffer"))
        return false;
    queue->recording = true;
    barrier(device, queue, stage, stage_reads(stage) | stage_writes(stage));
    queue->last_stage = stage;
    return true;
}

/* The main queue is submitted to even with nothing recorded. */
static bool takes_part(const struct device *device, int queue)
{
    return queue == MAIN_QUEUE || device->queues[queue].recording;
}

bool vulkan_end_recording(struct device *device)
{
    for (int i = 0; i < QUEUE_COUNT; i++) {
        const struct queue *queue = &device->queues[i];
        if (queue->recording) {
            barrier(device, queue, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
            if (!vulkan_check(device, device->vk.vkEndCommandBuffer(queue->commands),
                              "vkEndCommandBuffer"))
                return false;
        }
        if (takes_part(device, i) && !CALL(device, vkResetFences, 1, &queue->fence))
            return false;
    }
    return true;
}

static bool reset_recording(struct device *device)
{
    bool reset = true;
    for (int i = 0; i < QUEUE_COUNT; i++) {
        struct queue *queue = &device->queues[i];
        if (queue->recording)
            reset &= CALL(device, vkResetCommandPool, queue->pool, 0);
        queue->recording = false;
        memset(queue->bound, 0, sizeof queue->bound);
    }
    device->vk.vkResetDescriptorPool(device->handle, device->descriptors, 0);
    return reset;
}

const struct gpu_trouble *vulkan_give_up(struct device *device)
{
    if (device->trouble.kind == GPU_REFUSED)
        reset_recording(device);
    return &device->trouble;
}

static bool await_fences(struct device *device, const VkFence *fences, uint32_t count)
{
    if (!count || CALL(device, vkWaitForFences, count, fences, VK_TRUE, UINT64_MAX))
        return true;
    /* The wait can also run out of memory. That is no fault of the adapter's, but work whose end
     * was not seen may still be running. */
    if (device->trouble.kind == GPU_REFUSED)
        device->trouble.kind = GPU_ABANDONED;
    return false;
}

const struct gpu_trouble *vulkan_run(void *handle)
{
    struct device *device = handle;
    VkFence fences[QUEUE_COUNT];
    uint32_t running = 0;
    bool submitted = true;
    /* The competitor goes first, so that it is already running when the other arrives. */
    for (int i = QUEUE_COUNT - 1; i >= 0 && submitted; i--) {
        if (!takes_part(device, i))
            continue;
        const struct queue *queue = &device->queues[i];
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &queue->commands};
        const VkResult result = device->vk.vkQueueSubmit(queue->handle, queue->recording ? 1 : 0,
                                                         &submit, queue->fence);
        submitted = vulkan_check(device, result, "vkQueueSubmit");
        if (submitted)
            fences[running++] = queue->fence;
    }
    if (!submitted && device->trouble.kind == GPU_LOST)
        return &device->trouble;
    return await_fences(device, fences, running) && submitted ? NULL : vulkan_give_up(device);
}

static bool read_ticks(struct device *device, struct gpu_ticks *ticks)
{
    /* The fence has been waited for. Asking to wait again could hang on a lost timestamp. */
    uint64_t found[TIMESTAMP_COUNT] = {0};
    const VkResult result = device->vk.vkGetQueryPoolResults(
        device->handle, device->timestamps, 0, TIMESTAMP_COUNT, sizeof found, found,
        sizeof found[0], VK_QUERY_RESULT_64_BIT);
    *ticks = (struct gpu_ticks){.start = found[START_TIMESTAMP],
                                .end = found[END_TIMESTAMP],
                                .known = result == VK_SUCCESS};
    return result == VK_NOT_READY || vulkan_check(device, result, "vkGetQueryPoolResults");
}

const struct gpu_trouble *vulkan_collect(void *handle, struct gpu_ticks *ticks)
{
    struct device *device = handle;
    if (!vulkan_staging_invalidate(device) || (ticks && !read_ticks(device, ticks)))
        return vulkan_give_up(device);
    return reset_recording(device) ? NULL : &device->trouble;
}
