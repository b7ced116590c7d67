/* Ordering commands, submitting them and waiting. */
#include "gpu/device.h"
#include "system/process.h"

#include <string.h>

static bool queue_init(struct gpu *gpu, struct queue *queue)
{
    vkGetDeviceQueue(gpu->device, queue->family, queue->index, &queue->handle);
    /* Makes visible whatever another queue wrote before this one's first command. */
    queue->last_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = queue->family};
    if (!CALL(gpu, vkCreateCommandPool, gpu->device, &pool, NULL, &queue->pool))
        return false;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->pool,
        .commandBufferCount = 1,
    };
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return CALL(gpu, vkAllocateCommandBuffers, gpu->device, &commands, &queue->commands) &&
           CALL(gpu, vkCreateFence, gpu->device, &fence, NULL, &queue->fence);
}

bool queues_init(struct gpu *gpu)
{
    const VkQueryPoolCreateInfo timestamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                              .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                              .queryCount = 2};
    return queue_init(gpu, &gpu->queues[MAIN_QUEUE]) &&
           (!gpu->features.second_queue || queue_init(gpu, &gpu->queues[SECOND_QUEUE])) &&
           (!gpu->features.timestamp_bits ||
            CALL(gpu, vkCreateQueryPool, gpu->device, &timestamps, NULL, &gpu->timestamps));
}

void queues_finish(struct gpu *gpu)
{
    for (int i = 0; i < QUEUE_COUNT; i++) {
        vkDestroyFence(gpu->device, gpu->queues[i].fence, NULL);
        vkDestroyCommandPool(gpu->device, gpu->queues[i].pool, NULL);
    }
    vkDestroyQueryPool(gpu->device, gpu->timestamps, NULL);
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
static void barrier(const struct queue *queue, VkPipelineStageFlags stage, VkAccessFlags access)
{
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = stage_writes(queue->last_stage),
                                    .dstAccessMask = access};
    vkCmdPipelineBarrier(queue->commands, queue->last_stage, stage, 0, 1, &memory, 0, NULL, 0,
                         NULL);
}

VkCommandBuffer queue_next(struct gpu *gpu, struct queue *queue, VkPipelineStageFlags stage)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (gpu->failure ||
        (!queue->recording && !CALL(gpu, vkBeginCommandBuffer, queue->commands, &begin)))
        return VK_NULL_HANDLE;
    queue->recording = true;
    barrier(queue, stage, stage_reads(stage) | stage_writes(stage));
    queue->last_stage = stage;
    return queue->commands;
}

void queues_discard(struct gpu *gpu)
{
    for (int i = 0; i < QUEUE_COUNT; i++) {
        struct queue *queue = &gpu->queues[i];
        if (queue->recording && gpu->failure != FAILURE_DEVICE_LOST)
            CALL(gpu, vkResetCommandPool, gpu->device, queue->pool, 0);
        queue->recording = false;
        memset(queue->bound, 0, sizeof queue->bound);
    }
    if (gpu->failure != FAILURE_DEVICE_LOST)
        vkResetDescriptorPool(gpu->device, gpu->descriptors, 0);
    gpu->staged_words = 0;
    gpu->span = SPAN_NONE;
}

static bool end_recording(struct gpu *gpu, struct queue *queue)
{
    barrier(queue, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    return CALL(gpu, vkEndCommandBuffer, queue->commands) &&
           CALL(gpu, vkResetFences, gpu->device, 1, &queue->fence);
}

/* Returns the host's time from the first submission to the end of the last. */
static double run_recorded(struct gpu *gpu)
{
    for (int i = 0; i < QUEUE_COUNT; i++)
        if (gpu->queues[i].recording && !end_recording(gpu, &gpu->queues[i]))
            return 0;

    VkFence fences[QUEUE_COUNT];
    uint32_t running = 0;
    const double start_ns = gpu_host_clock_ns();
    /* The competitor goes first, so that it is already running when the other arrives. */
    for (int i = QUEUE_COUNT - 1; i >= 0 && !gpu->failure; i--) {
        const struct queue *queue = &gpu->queues[i];
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &queue->commands};
        if (queue->recording && CALL(gpu, vkQueueSubmit, queue->handle, 1, &submit, queue->fence))
            fences[running++] = queue->fence;
    }
    /* Work whose end was not seen may still be running, so the device is as good as lost. */
    if (running && gpu->failure != FAILURE_DEVICE_LOST &&
        !CALL(gpu, vkWaitForFences, gpu->device, running, fences, VK_TRUE, UINT64_MAX))
        gpu->failure = FAILURE_DEVICE_LOST;
    return gpu_host_clock_ns() - start_ns;
}

bool gpu_submit(struct gpu *gpu, struct gpu_time *time)
{
    struct gpu_time measured = {0};
    span_close(gpu);
    if (!gpu->failure) {
        staging_flush(gpu);
        const double cpu_before_ns = process_cpu_ns();
        measured.host_ns = run_recorded(gpu);
        measured.cpu_ns = process_cpu_ns() - cpu_before_ns;
        gpu->longest_submission_ns = MAXIMUM(gpu->longest_submission_ns, measured.host_ns);
        staging_invalidate(gpu);
        device_report_progress(gpu);
    }
    if (time) {
        span_measure(gpu, &measured);
        *time = measured;
    }
    queues_discard(gpu);
    return !gpu->failure;
}

bool queue_finds_device_lost(struct gpu *gpu)
{
    const struct queue *queue = &gpu->queues[MAIN_QUEUE];
    VkResult result = vkResetFences(gpu->device, 1, &queue->fence);
    if (result == VK_SUCCESS)
        result = vkQueueSubmit(queue->handle, 0, NULL, queue->fence);
    if (result == VK_SUCCESS)
        result = vkWaitForFences(gpu->device, 1, &queue->fence, VK_TRUE, UINT64_MAX);
    return result == VK_ERROR_DEVICE_LOST;
}

double gpu_longest_submission_ns(const struct gpu *gpu)
{
    return gpu->longest_submission_ns;
}
