/* Buffers, and how large they may be. */
#include "gpu/state.h"

#include "base/alloc.h"

#include <stdlib.h>

static uint64_t largest_buffer_bytes(const struct gpu *gpu)
{
    const struct advertised *limits = &gpu->adapter->advertised;
    return MINIMUM(limits->max_storage_range_bytes, limits->max_buffer_bytes);
}

struct gpu_buffer *gpu_buffer(struct gpu *gpu, size_t words)
{
    struct gpu_buffer *buffer = alloc_zeroed(1, sizeof *buffer);
    *buffer = (struct gpu_buffer){.next = gpu->buffers, .words = words};
    gpu->buffers = buffer;
    if (words > largest_buffer_bytes(gpu) / sizeof(uint32_t))
        gpu_fail(gpu, FAILURE_DRIVER, "the adapter cannot bind a buffer of %zu words", words);
    if (!gpu->failure && gpu_check(gpu, gpu->backend->create_buffer(
                                            gpu->device.handle, (uint32_t)words, &buffer->handle)))
        gpu_fill(gpu, buffer, 0, words, GPU_SENTINEL);
    return buffer;
}

void gpu_release_buffers(struct gpu *gpu)
{
    while (gpu->buffers) {
        struct gpu_buffer *buffer = gpu->buffers;
        gpu->buffers = buffer->next;
        if (buffer->handle && !gpu->abandoned)
            gpu->backend->destroy_buffer(gpu->device.handle, buffer->handle);
        alloc_free(buffer);
    }
}

size_t gpu_affordable_words(const struct gpu *gpu)
{
    const struct adapter *adapter = gpu->adapter;
    /* A runtime does not tell the memory. An eighth of this is more than the largest caches
     * hold, and less than any discrete GPU that a runtime accepts has. */
    const uint64_t assumed_bytes = 5ull << 30;
    const struct local *local = &adapter->local;
    const uint64_t free_bytes = local->memory_budget_bytes ? local->memory_budget_bytes
                                : local->memory_bytes      ? local->memory_bytes
                                                           : assumed_bytes;
    /* With unified memory a buffer is the host's memory too. */
    const uint64_t modest =
        adapter->advertised.unified_memory == TRISTATE_NO ? 4ull << 30 : 128 << 20;
    const uint64_t most = MINIMUM(modest, largest_buffer_bytes(gpu));
    return (size_t)(MINIMUM(free_bytes / 8, most) / sizeof(uint32_t));
}
