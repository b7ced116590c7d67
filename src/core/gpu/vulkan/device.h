/* The parts of a logical device. Private to this folder, where each file calls only those that are
 * named before it here, and vulkan.c gathers them into the table of gpu/backend.h. */
#pragma once

#include "gpu/backend.h"
#include "gpu/vulkan/physical.h"

#define WORD ((VkDeviceSize)sizeof(uint32_t))

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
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
    void *bound[GPU_MAX_BINDINGS];
};

enum { MAIN_QUEUE, SECOND_QUEUE, QUEUE_COUNT };
enum { START_TIMESTAMP, END_TIMESTAMP, TIMESTAMP_COUNT };

struct device {
    const struct vulkan_physical *physical;
    struct gpu_features features;
    VkDevice handle;
    struct device_functions vk;
    struct queue queues[QUEUE_COUNT];
    VkQueryPool timestamps;

    /* Every kernel has the same layout. */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkDescriptorPool descriptors;
    struct semaphore *compilers; /* counts the cores that are not compiling */
    bool (*should_cancel)(void *context);
    void *cancel_context;

    /* Host-visible memory that holds the transfer words, and how many this submission uses. */
    struct buffer staging;
    uint32_t staged_words;

    struct gpu_trouble trouble; /* of the latest call that failed */
};

/* trouble.c */
/* Sets the device's trouble, and gives false. */
PRINTF_LIKE(2, 3) bool vulkan_refuse(struct device *device, const char *format, ...);
/* Whether a Vulkan call succeeded. If not, it sets the device's trouble. */
bool vulkan_check(struct device *device, VkResult result, const char *call);
/* Calls a function whose first argument is the VkDevice. */
#define CALL(device, function, ...)                                                                \
    vulkan_check(device, (device)->vk.function((device)->handle, __VA_ARGS__), #function)

/* features.c: creates the logical device with every optional feature that probes use. */
MUST_CHECK bool vulkan_create_device(struct device *device);

/* buffer.c */
MUST_CHECK bool vulkan_staging_init(struct device *device, uint32_t **mapped);
/* Before a submission and after it, since the host's cache may be hidden from the adapter. */
MUST_CHECK bool vulkan_staging_flush(struct device *device);
MUST_CHECK bool vulkan_staging_invalidate(struct device *device);
void vulkan_buffer_finish(struct device *device, struct buffer *buffer);
const struct gpu_trouble *vulkan_create_buffer(void *handle, uint32_t words, void **buffer);
void vulkan_destroy_buffer(void *handle, void *buffer);

/* kernel.c */
MUST_CHECK bool vulkan_layout_init(struct device *device);
void vulkan_layout_finish(struct device *device);
VkPipeline vulkan_pipeline(const void *kernel);
void *vulkan_start_kernel(void *handle, const struct gpu_kernel_params *params);
const struct gpu_trouble *vulkan_await_kernel(void *handle, void *started);
void vulkan_destroy_kernel(void *handle, void *kernel);

/* queue.c */
MUST_CHECK bool vulkan_queues_init(struct device *device);
void vulkan_queues_finish(struct device *device);
/* Readies the queue for one more command at `stage`, after all before it. */
MUST_CHECK bool vulkan_queue_next(struct device *device, struct queue *queue,
                                  VkPipelineStageFlags stage);
MUST_CHECK bool vulkan_end_recording(struct device *device);
/* Forgets a submission that has failed, and returns the trouble. */
const struct gpu_trouble *vulkan_give_up(struct device *device);
const struct gpu_trouble *vulkan_run(void *handle);
const struct gpu_trouble *vulkan_collect(void *handle, struct gpu_ticks *ticks);

/* encode.c */
const struct gpu_trouble *vulkan_encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words);
