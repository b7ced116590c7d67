/* Faults of submitting, waiting and timing. */
#include "layer.h"

#include <stdio.h>
#include <time.h>

static double now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

VkResult fault_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                           VkFence fence)
{
    struct device *next = DEVICE_OF(queue);
    if (interrupt(&(struct event){.place = "submit", .adapter = next->adapter}))
        next->lost = true;
    if (next->lost || next->vanished)
        return VK_ERROR_DEVICE_LOST;
    next->vanished = next->vanishing;
    next->slowness = atomic_exchange(&next->recorded_slowness, 0);
    next->submitted_cpu_ns = now_ns(CLOCK_PROCESS_CPUTIME_ID);
    next->submitted_ns = now_ns(CLOCK_MONOTONIC);
    if (!next->vanished || !count)
        return next->QueueSubmit(real_queue(queue), count, submits, fence);
    VkSubmitInfo signals_alone = submits[count - 1];
    signals_alone.commandBufferCount = 0;
    return next->QueueSubmit(real_queue(queue), 1, &signals_alone, fence);
}

/* A slow submission is run once and then waited out, since running it again would change its
 * output. Time in which a busy host kept it from running is not multiplied. */
static VkResult end_wait(struct device *device, VkResult result)
{
    double since = result == VK_SUCCESS ? atomic_exchange(&device->submitted_ns, 0) : 0;
    if (since <= 0 || device->slowness <= 1)
        return result;
    const double taken_ns = now_ns(CLOCK_MONOTONIC) - since;
    const double used_ns = now_ns(CLOCK_PROCESS_CPUTIME_ID) - device->submitted_cpu_ns;
    const double work_ns = used_ns < taken_ns ? used_ns : taken_ns;
    const double added_ns = work_ns * (device->slowness - 1);
    FILE *log = device->slow_log ? fopen(device->slow_log, "a") : NULL;
    if (log) {
        fprintf(log, "%s %.3f\n", device->slow_kernel, (work_ns + added_ns) / 1e6);
        fclose(log);
    }
    sleep_ns(added_ns);
    device->slowness = 1 + added_ns / taken_ns;
    return result;
}

static VkResult begin_wait(struct device *device)
{
    if (!device->exhausted)
        return device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    device->exhausted = false;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult fault_WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                             uint64_t timeout)
{
    struct device *next = DEVICE_OF(device);
    const VkResult result = begin_wait(next);
    return result ? result
                  : end_wait(next, next->WaitForFences(device, count, fences, all, timeout));
}

/* wgpu waits in this way. */
VkResult fault_WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    struct device *next = DEVICE_OF(device);
    const VkResult result = begin_wait(next);
    return result ? result : end_wait(next, next->WaitSemaphores(device, info, timeout));
}

VkResult fault_GetFenceStatus(VkDevice device, VkFence fence)
{
    struct device *next = DEVICE_OF(device);
    return next->lost ? VK_ERROR_DEVICE_LOST : end_wait(next, next->GetFenceStatus(device, fence));
}

VkResult fault_GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                                   uint32_t count, size_t bytes, void *data, VkDeviceSize stride,
                                   VkQueryResultFlags flags)
{
    struct device *next = DEVICE_OF(device);
    VkResult result =
        next->GetQueryPoolResults(device, pool, first, count, bytes, data, stride, flags);
    if (result != VK_SUCCESS || !(flags & VK_QUERY_RESULT_64_BIT))
        return result;
    uint64_t *ticks = data;
    size_t step = stride / sizeof *ticks;
    for (size_t i = 1; next->slowness > 1 && i < count; i++)
        ticks[i * step] =
            ticks[0] + (uint64_t)((double)(ticks[i * step] - ticks[0]) * next->slowness);
    EACH_RULE (rule, "timestamps", &(struct event){.adapter = next->adapter}) {
        if (rule_word(rule, "dozes", 0)) {
            const uint64_t idle_ticks = ticks[0] - next->busy_ticks;
            for (size_t i = 0; i < count; i++)
                next->busy_ticks = ticks[i * step] -= idle_ticks;
        }
        uint32_t bits = rule_word(rule, "bits", 64);
        const long double scale = rule_number(rule, "scale", 1) / rule_number(rule, "period", 1);
        const uint64_t middle = ticks[0] + (ticks[(count - 1) * step] - ticks[0]) / 2;
        const uint64_t zero = rule_word(rule, "wrap", 0) ? (uint64_t)(middle * scale) : 0;
        for (uint64_t *tick = ticks; tick < ticks + count * step; tick += step) {
            *tick = (uint64_t)(*tick * scale) - zero;
            *tick = rule_word(rule, "backwards", 0) ? ~*tick : *tick;
            *tick &= bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
        }
    }
    return result;
}
