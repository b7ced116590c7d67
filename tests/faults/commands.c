/* Faults of a dispatch, applied as it is recorded. */
#include "layer.h"

#include <stdio.h>
#include <string.h>

enum { MAX_BINDINGS = 4, MAX_PUSH_WORDS = 64 };

struct descriptor_set {
    VkDescriptorBufferInfo bindings[MAX_BINDINGS];
};

/* What is bound. */
struct commands {
    const struct kernel *kernel;
    const struct descriptor_set *set;
    VkPipelineLayout layout;
    uint32_t push[MAX_PUSH_WORDS];
};

#define COMMANDS_OF(handle) RECORD(struct commands, handle, COMMAND_BUFFER, (uintptr_t)(handle))

VkResult fault_CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    VkResult result = DEVICE_OF(device)->CreateBuffer(device, info, allocator, buffer);
    if (result == VK_SUCCESS)
        *RECORD(VkDeviceSize, device, BUFFER, *buffer) = info->size;
    return result;
}

VkResult fault_AllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                      VkDescriptorSet *sets)
{
    VkResult result = DEVICE_OF(device)->AllocateDescriptorSets(device, info, sets);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; i++)
        *RECORD(struct descriptor_set, device, DESCRIPTOR_SET, sets[i]) =
            (struct descriptor_set){0};
    return result;
}

void fault_UpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                                uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    DEVICE_OF(device)->UpdateDescriptorSets(device, count, writes, copy_count, copies);
    for (const VkWriteDescriptorSet *write = writes; write != writes + count; write++) {
        struct descriptor_set *set =
            RECORD(struct descriptor_set, device, DESCRIPTOR_SET, write->dstSet);
        for (uint32_t i = 0; i < write->descriptorCount; i++)
            if (write->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER &&
                write->dstBinding + i < MAX_BINDINGS)
                set->bindings[write->dstBinding + i] = write->pBufferInfo[i];
    }
}

void fault_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    DEVICE_OF(handle)->CmdBindPipeline(handle, point, pipeline);
    COMMANDS_OF(handle)->kernel = RECORD(struct kernel, handle, PIPELINE, pipeline);
}

void fault_CmdBindDescriptorSets(VkCommandBuffer handle, VkPipelineBindPoint point,
                                 VkPipelineLayout layout, uint32_t first, uint32_t count,
                                 const VkDescriptorSet *sets, uint32_t offset_count,
                                 const uint32_t *offsets)
{
    DEVICE_OF(handle)->CmdBindDescriptorSets(handle, point, layout, first, count, sets,
                                             offset_count, offsets);
    struct commands *bound = COMMANDS_OF(handle);
    bound->layout = layout;
    if (first == 0)
        bound->set = RECORD(struct descriptor_set, handle, DESCRIPTOR_SET, sets[0]);
}

void fault_CmdPushConstants(VkCommandBuffer handle, VkPipelineLayout layout,
                            VkShaderStageFlags stages, uint32_t offset, uint32_t bytes,
                            const void *values)
{
    DEVICE_OF(handle)->CmdPushConstants(handle, layout, stages, offset, bytes, values);
    struct commands *bound = COMMANDS_OF(handle);
    bound->layout = layout;
    if (offset + bytes <= sizeof bound->push)
        memcpy((char *)bound->push + offset, values, bytes);
}

static void push_word(VkCommandBuffer handle, uint32_t word, uint32_t value)
{
    DEVICE_OF(handle)->CmdPushConstants(handle, COMMANDS_OF(handle)->layout,
                                        VK_SHADER_STAGE_COMPUTE_BIT, word * 4, 4, &value);
}

static void barrier(VkCommandBuffer handle)
{
    VkMemoryBarrier all = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                           .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                           .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    DEVICE_OF(handle)->CmdPipelineBarrier(handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, NULL,
                                          0, NULL);
}

static void corrupt(VkCommandBuffer handle, const struct rule *rule)
{
    const struct descriptor_set *set = COMMANDS_OF(handle)->set;
    uint32_t binding = rule_word(rule, "binding", 0);
    if (!set || binding >= MAX_BINDINGS || !set->bindings[binding].buffer)
        return;
    VkDescriptorBufferInfo target = set->bindings[binding];
    if (target.range == VK_WHOLE_SIZE)
        target.range = *RECORD(VkDeviceSize, handle, BUFFER, target.buffer) - target.offset;
    VkDeviceSize words = target.range / 4, first = rule_word(rule, "first", 0);
    if (first >= words)
        return;
    words = MINIMUM(words - first, rule_word(rule, "words", UINT32_MAX));
    barrier(handle);
    DEVICE_OF(handle)->CmdFillBuffer(handle, target.buffer, target.offset + first * 4, words * 4,
                                     rule_word(rule, "value", 0));
    barrier(handle);
}

static void dispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z, VkBuffer indirect,
                     VkDeviceSize offset)
{
    struct device *next = DEVICE_OF(handle);
    const struct commands *bound = COMMANDS_OF(handle);
    struct event event = {"dispatch", next->adapter, bound->kernel, indirect != VK_NULL_HANDLE, x};
    if (interrupt(&event))
        next->lost = true;
    next->vanishing |= next_rule(NULL, "vanish", &event) != NULL;
    next->exhausted |= next_rule(NULL, "exhaust", &event) != NULL;
    EACH_RULE (rule, "slow", &event) {
        next->recorded_slowness = rule_number(rule, "times", 2);
        next->slow_log = rule_text(rule, "log", NULL);
        snprintf(next->slow_kernel, sizeof next->slow_kernel, "%s", event.kernel->entry_point);
    }
    EACH_RULE (rule, "workgroups", &event) {
        x = rule_word(rule, "x", x) + rule_word(rule, "add", 0);
        y = rule_word(rule, "y", y);
        z = rule_word(rule, "z", z);
        indirect = VK_NULL_HANDLE;
    }

    const struct rule *corruptions[MAX_RULES], *pushes[MAX_RULES];
    size_t corruption_count = 0, push_count = 0;
    EACH_RULE (rule, "corrupt", &event) {
        if (rule_word(rule, "before", 0))
            corrupt(handle, rule);
        else
            corruptions[corruption_count++] = rule;
    }
    EACH_RULE (rule, "push", &event) {
        push_word(handle, rule_word(rule, "word", 0), rule_word(rule, "value", 0));
        pushes[push_count++] = rule;
    }

    bool dropped = next_rule(NULL, "drop", &event) != NULL;
    if (!dropped && indirect)
        next->CmdDispatchIndirect(handle, indirect, offset);
    else if (!dropped)
        next->CmdDispatch(handle, x, y, z);

    for (size_t i = 0; i < push_count; i++) {
        uint32_t word = rule_word(pushes[i], "word", 0);
        push_word(handle, word, bound->push[word % MAX_PUSH_WORDS]);
    }
    for (size_t i = 0; i < corruption_count; i++)
        corrupt(handle, corruptions[i]);
}

void fault_CmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    dispatch(handle, x, y, z, VK_NULL_HANDLE, 0);
}

void fault_CmdDispatchIndirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset)
{
    dispatch(handle, 1, 1, 1, buffer, offset);
}
