/* Recording a dispatch. */
#include "gpu/device.h"

#include <assert.h>
#include <string.h>

static bool bind_buffers(struct gpu *gpu, struct queue *queue, struct gpu_buffer *const *buffers)
{
    if (memcmp(queue->bound, buffers, sizeof queue->bound) == 0)
        return true;
    const VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = gpu->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &gpu->set_layout,
    };
    VkDescriptorSet set;
    if (!CALL(gpu, vkAllocateDescriptorSets, gpu->device, &allocation, &set))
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
            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[i]->handle, 0, VK_WHOLE_SIZE},
        };
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    vkCmdBindDescriptorSets(queue->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline_layout,
                            0, 1, &set, 0, NULL);
    return true;
}

static void record(struct gpu *gpu, struct queue *queue, const struct gpu_dispatch *dispatch)
{
    VkPipeline pipeline = kernel_pipeline(gpu, dispatch->kernel);
    VkCommandBuffer commands =
        queue_next(gpu, queue,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                       (dispatch->indirect ? VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT : 0));
    if (!commands || !bind_buffers(gpu, queue, dispatch->buffers))
        return;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    assert(dispatch->push_bytes <= GPU_MAX_PUSH_BYTES);
    if (dispatch->push_bytes)
        vkCmdPushConstants(commands, gpu->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           (uint32_t)dispatch->push_bytes, dispatch->push);
    if (queue == &gpu->queues[MAIN_QUEUE])
        span_open(gpu);

    uint32_t count[3];
    for (int axis = 0; axis < 3; axis++) {
        count[axis] = MAXIMUM(dispatch->workgroups[axis], 1);
        assert(count[axis] <= gpu->physical->limits.maxComputeWorkGroupCount[axis]);
    }
    if (dispatch->indirect)
        vkCmdDispatchIndirect(commands, dispatch->indirect->handle, 0);
    else
        vkCmdDispatch(commands, count[0], count[1], count[2]);
}

void gpu_dispatch(struct gpu *gpu, const struct gpu_dispatch *dispatch)
{
    record(gpu, &gpu->queues[MAIN_QUEUE], dispatch);
}

void gpu_compete(struct gpu *gpu, const struct gpu_dispatch *dispatch)
{
    assert(gpu->features.second_queue);
    record(gpu, &gpu->queues[SECOND_QUEUE], dispatch);
}
