/* The parts of an open adapter. Private to this folder. */
#pragma once

#include "gpu/gpu.h"
#include "gpu/physical.h"

#include <uv.h>

struct gpu_buffer {
    struct gpu_buffer *next;
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t words;
};

/* A queue, and the one command buffer that is recorded for it. */
struct queue {
    uint32_t family, index;
    VkQueue handle;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool recording;
    VkPipelineStageFlags last_stage; /* of the latest command, for the barrier before the next */
    struct gpu_buffer *bound[GPU_MAX_BINDINGS];
};

enum { MAIN_QUEUE, SECOND_QUEUE, QUEUE_COUNT };

/* How far the recording has come in timing its dispatches. */
enum span { SPAN_NONE, SPAN_OPEN, SPAN_CLOSED };

struct gpu {
    const struct physical *physical;
    struct gpu_params params;
    struct gpu_features features;
    VkDevice device;
    struct queue queues[QUEUE_COUNT];

    /* Every kernel has the same layout. */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkDescriptorPool descriptors;

    struct gpu_buffer *buffers;
    struct gpu_kernel *kernels;
    bool rehearsing;
    uv_sem_t compilers; /* counts the cores that are not compiling */

    /* Host-visible memory that carries one submission's writes and reads. */
    struct gpu_buffer staging;
    uint32_t *staged;
    size_t staged_words;

    VkQueryPool timestamps;
    enum span span;
    uint64_t latest_tick;
    bool timestamps_trusted;
    double longest_submission_ns;

    enum failure failure;
    char failure_reason[512];
};

/* Whether a Vulkan call succeeded; if not, that is the adapter's failure. */
bool device_check(struct gpu *gpu, VkResult result, const char *call);
#define CALL(gpu, function, ...) device_check(gpu, function(__VA_ARGS__), #function)

void device_report_progress(const struct gpu *gpu);

/* features.c: creates the logical device with every optional feature that probes use. */
MUST_CHECK bool device_open(struct gpu *gpu);

/* buffer.c */
MUST_CHECK bool staging_init(struct gpu *gpu);
/* Before a submission and after it, since the host's cache may be hidden from the adapter. */
void staging_flush(struct gpu *gpu);
void staging_invalidate(struct gpu *gpu);
void buffer_finish(struct gpu *gpu, struct gpu_buffer *buffer);
void buffers_release(struct gpu *gpu);

/* kernel.c */
MUST_CHECK bool layout_init(struct gpu *gpu);
VkPipeline kernel_pipeline(struct gpu *gpu, struct gpu_kernel *kernel); /* null after a failure */
void kernels_release(struct gpu *gpu, bool rehearsed_too);

/* queue.c */
MUST_CHECK bool queues_init(struct gpu *gpu);
void queues_finish(struct gpu *gpu);
/* Readies the queue for one more command at `stage`, after all before it. Null after a failure. */
VkCommandBuffer queue_next(struct gpu *gpu, struct queue *queue, VkPipelineStageFlags stage);
void queues_discard(struct gpu *gpu);
/* Submits nothing and waits for it, to learn whether the device is lost. */
bool queue_finds_device_lost(struct gpu *gpu);

/* timestamps.c */
void span_open(struct gpu *gpu);
void span_close(struct gpu *gpu);
void span_measure(struct gpu *gpu, struct gpu_time *time);
