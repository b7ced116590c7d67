/* Timing the span from a submission's first dispatch to its last. */
#include "gpu/device.h"

enum { FIRST, LAST };

void span_open(struct gpu *gpu)
{
    if (!gpu->timestamps)
        return;
    VkCommandBuffer commands = gpu->queues[MAIN_QUEUE].commands;
    if (gpu->span == SPAN_NONE) {
        vkCmdResetQueryPool(commands, gpu->timestamps, FIRST, 2);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->timestamps, FIRST);
    } else if (gpu->span == SPAN_CLOSED) {
        vkCmdResetQueryPool(commands, gpu->timestamps, LAST, 1);
    }
    gpu->span = SPAN_OPEN;
}

void span_close(struct gpu *gpu)
{
    if (gpu->span != SPAN_OPEN || gpu->failure)
        return;
    vkCmdWriteTimestamp(gpu->queues[MAIN_QUEUE].commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                        gpu->timestamps, LAST);
    gpu->span = SPAN_CLOSED;
}

void span_measure(struct gpu *gpu, struct gpu_time *time)
{
    time->ns = time->host_ns;
    if (gpu->span != SPAN_CLOSED || gpu->failure)
        return;
    /* The fence has been waited for. Asking to wait again could hang on a lost timestamp. */
    uint64_t ticks[2] = {0};
    const VkResult result =
        vkGetQueryPoolResults(gpu->device, gpu->timestamps, FIRST, 2, sizeof ticks, ticks,
                              sizeof ticks[0], VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY || !device_check(gpu, result, "vkGetQueryPoolResults"))
        return;
    const uint64_t valid = UINT64_MAX >> (64 - MINIMUM(gpu->features.timestamp_bits, 64));
    time->first_tick = gpu->latest_tick + ((ticks[FIRST] - gpu->latest_tick) & valid);
    time->last_tick = time->first_tick + ((ticks[LAST] - ticks[FIRST]) & valid);
    gpu->latest_tick = time->last_tick;
    time->device_ns =
        (double)(time->last_tick - time->first_tick) * gpu->physical->limits.timestampPeriod;
    if (gpu->timestamps_trusted && time->device_ns > 0 && time->device_ns <= time->host_ns)
        time->ns = time->device_ns;
}

void gpu_trust_timestamps(struct gpu *gpu, bool trusted)
{
    gpu->timestamps_trusted = trusted;
}
