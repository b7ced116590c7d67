/* Recording a submission's commands. */
#include "gpu/vulkan/device.h"

#include <string.h>

static VkBuffer handle_of(const struct buffer *buffer)
{
    return buffer->handle;
}

static bool record_transfer(struct device *device, const struct gpu_command *command)
{
    struct queue *queue = &device->queues[MAIN_QUEUE];
    if (!vulkan_queue_next(device, queue, VK_PIPELINE_STAGE_TRANSFER_BIT))
        return false;
    VkBuffer buffer = handle_of(command->buffers[0]), staging = device->staging.handle;
    const VkDeviceSize offset = command->first * WORD, bytes = command->words * WORD;
    const VkDeviceSize staged = command->transfer_first * WORD;
    if (command->kind == GPU_FILL)
        device->vk.vkCmdFillBuffer(queue->commands, buffer, offset, bytes, command->value);
    else if (command->kind == GPU_WRITE)
        device->vk.vkCmdCopyBuffer(queue->commands, staging, buffer, 1,
                                   &(VkBufferCopy){staged, offset, bytes});
    else
        device->vk.vkCmdCopyBuffer(queue->commands, buffer, staging, 1,
                                   &(VkBufferCopy){offset, staged, bytes});
    return true;
}

static bool bind_buffers(struct device *device, struct queue *queue, void *const *buffers)
{
    if (memcmp(queue->bound, buffers, sizeof queue->bound) == 0)
        return true;
    const VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = device->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &device->set_layout,
    };
    VkDescriptorSet set;
    if (!CALL(device, vkAllocateDescriptorSets, &allocation, &set))
        return false;
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++) {
        queue->bound[i] = buffers[i];
        if (!buffers[i])
            continue;
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &(VkDescriptorBufferInfo){handle_of(buffers[i]), 0, VK_WHOLE_SIZE},
        };
        device->vk.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    device->vk.vkCmdBindDescriptorSets(queue->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                       device->pipeline_layout, 0, 1, &set, 0, NULL);
    return true;
}

static void write_timestamp(const struct device *device, VkCommandBuffer commands, uint32_t which)
{
    device->vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                   device->timestamps, which);
}

static bool record_dispatch(struct device *device, const struct gpu_command *command)
{
    const struct device_functions *vk = &device->vk;
    struct queue *queue = &device->queues[command->kind == GPU_COMPETE ? SECOND_QUEUE : MAIN_QUEUE];
    const VkPipelineStageFlags stage =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
        (command->indirect ? VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT : 0);
    if (!vulkan_queue_next(device, queue, stage) || !bind_buffers(device, queue, command->buffers))
        return false;
    VkCommandBuffer commands = queue->commands;
    vk->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          vulkan_pipeline(command->kernel));
    if (command->push_bytes)
        vk->vkCmdPushConstants(commands, device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               command->push_bytes, command->push);
    if (command->starts_timing) {
        vk->vkCmdResetQueryPool(commands, device->timestamps, 0, TIMESTAMP_COUNT);
        write_timestamp(device, commands, START_TIMESTAMP);
    }
    const uint32_t *count = command->workgroups;
    if (command->indirect)
        vk->vkCmdDispatchIndirect(commands, handle_of(command->indirect), 0);
    else
        vk->vkCmdDispatch(commands, count[0], count[1], count[2]);
    if (command->ends_timing)
        write_timestamp(device, commands, END_TIMESTAMP);
    return true;
}

const struct gpu_trouble *vulkan_encode(void *handle, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words)
{
    struct device *device = handle;
    device->staged_words = transfer_words;
    for (uint32_t i = 0; i < count; i++) {
        const struct gpu_command *command = &commands[i];
        const bool runs_kernel = command->kind == GPU_DISPATCH || command->kind == GPU_COMPETE;
        if (!(runs_kernel ? record_dispatch(device, command) : record_transfer(device, command)))
            return vulkan_give_up(device);
    }
    if (!vulkan_staging_flush(device) || !vulkan_end_recording(device))
        return vulkan_give_up(device);
    return NULL;
}
