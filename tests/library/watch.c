#include "watch.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MOST_ALLOCATIONS = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watched watched;
static bool tracing;
static void (*exit_handler)(void);
static _Thread_local double submitted_ms;
static struct {
    VkDeviceMemory memory;
    double mib;
} allocations[MOST_ALLOCATIONS];

#define LOCKED(statement)                                                                          \
    do {                                                                                           \
        pthread_mutex_lock(&lock);                                                                 \
        statement;                                                                                 \
        pthread_mutex_unlock(&lock);                                                               \
    } while (0)

double watch_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

long watch_peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

void watch_trace(void)
{
    tracing = true;
}

void watch_at_exit(void (*handler)(void))
{
    exit_handler = handler;
}

struct watched watch_read(void)
{
    struct watched copy;
    LOCKED(copy = watched);
    return copy;
}

static double finish(const char *what, double start_ms)
{
    const double ms = watch_clock_ms() - start_ms;
    if (tracing)
        fprintf(stderr, "%.2f %.2f %s\n", start_ms, ms, what);
    return ms;
}

static void note_device(double ms)
{
    watched.opening_ms += ms;
    watched.devices_left++;
    if (watched.devices++)
        return;
    watched.open_kib = watch_peak_kib();
    if (exit_handler)
        atexit(exit_handler);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    const double start_ms = watch_clock_ms();
    const VkResult result = vkCreateDevice(physical, info, allocator, device);
    if (result == VK_SUCCESS)
        LOCKED(note_device(finish("open", start_ms)));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice device,
                                                 const VkAllocationCallbacks *allocator)
{
    vkDestroyDevice(device, allocator);
    LOCKED(watched.devices_left--);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkComputePipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *pipelines)
{
    const double start_ms = watch_clock_ms();
    const VkResult result =
        vkCreateComputePipelines(device, cache, count, infos, allocator, pipelines);
    finish(infos->stage.pName, start_ms);
    LOCKED(watched.kernels++);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *submits, VkFence fence)
{
    submitted_ms = watch_clock_ms();
    return vkQueueSubmit(queue, count, submits, fence);
}

static void note_submission(double ms)
{
    watched.submissions++;
    if (ms > watched.longest_submission_ms)
        watched.longest_submission_ms = ms;
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice device, uint32_t count,
                                                      const VkFence *fences, VkBool32 all,
                                                      uint64_t timeout)
{
    const VkResult result = vkWaitForFences(device, count, fences, all, timeout);
    LOCKED(note_submission(finish("submission", submitted_ms)));
    return result;
}

static void replace_allocation(VkDeviceMemory old, VkDeviceMemory memory, double mib)
{
    double total = 0;
    bool replaced = false;
    for (size_t i = 0; i < MOST_ALLOCATIONS; i++) {
        if (!replaced && allocations[i].memory == old) {
            allocations[i].memory = memory;
            allocations[i].mib = mib;
            replaced = true;
        }
        total += allocations[i].mib;
    }
    if (total > watched.device_mib)
        watched.device_mib = total;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory)
{
    const double start_ms = watch_clock_ms();
    const VkResult result = vkAllocateMemory(device, info, allocator, memory);
    finish("allocation", start_ms);
    if (result == VK_SUCCESS)
        LOCKED(
            replace_allocation(VK_NULL_HANDLE, *memory, (double)info->allocationSize / (1 << 20)));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory,
                                          const VkAllocationCallbacks *allocator)
{
    const double start_ms = watch_clock_ms();
    LOCKED(replace_allocation(memory, VK_NULL_HANDLE, 0));
    vkFreeMemory(device, memory, allocator);
    finish("release", start_ms);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name);

static PFN_vkVoidFunction find_own(const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } own[] = {
        {"vkAllocateMemory", (PFN_vkVoidFunction)allocate},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_pipelines},
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkDestroyDevice", (PFN_vkVoidFunction)destroy_device},
        {"vkFreeMemory", (PFN_vkVoidFunction)release},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_proc_addr},
        {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
        {"vkWaitForFences", (PFN_vkVoidFunction)wait_for_fences},
    };
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (strcmp(own[i].name, name) == 0)
            return own[i].function;
    return NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name)
{
    return find_own(name) ? find_own(name) : vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL watch_get_proc_addr(VkInstance instance, const char *name)
{
    return find_own(name) ? find_own(name) : vkGetInstanceProcAddr(instance, name);
}
