/* Faults of the compiler. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPIRV_HEADER_WORDS = 5, SPIRV_OP_CONSTANT = 43 };

struct module {
    size_t count;
    uint32_t words[];
};

VkResult fault_CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    VkResult result = DEVICE_OF(device)->CreateShaderModule(device, info, allocator, handle);
    if (result == VK_SUCCESS) {
        struct module *module =
            object_record(device, MODULE, (uint64_t)*handle, sizeof *module + info->codeSize);
        module->count = info->codeSize / sizeof(uint32_t);
        memcpy(module->words, info->pCode, info->codeSize);
    }
    return result;
}

/* Applies a `swap`, `remove` or `literal` rule, and gives the new length. */
static size_t mutate(const struct rule *rule, uint32_t *words, size_t count)
{
    bool literal = strcmp(rule->fault, "literal") == 0;
    uint32_t opcode = rule_word(rule, "op", SPIRV_OP_CONSTANT), seen = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < count;) {
        uint32_t *instruction = &words[at], length = *instruction >> 16;
        bool chosen = (*instruction & 0xffff) == opcode &&
                      (!literal || instruction[3] == rule_word(rule, "old", 0));
        seen += chosen;
        chosen = chosen && rule_word(rule, "instruction", seen) == seen;
        if (chosen && strcmp(rule->fault, "remove") == 0) {
            count -= length;
            memmove(instruction, instruction + length, (count - at) * sizeof *words);
            continue;
        }
        if (chosen && literal)
            instruction[3] = rule_word(rule, "value", 0);
        else if (chosen)
            *instruction = length << 16 | rule_word(rule, "to", opcode);
        at += length;
    }
    return count;
}

/* Takes the initializer from each variable in shared memory, and gives the new length. */
static size_t uninitialize(uint32_t *words, size_t count)
{
    enum { VARIABLE = 59, WORKGROUP = 4, PLAIN_WORDS = 4 };
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16) {
        if (words[at] != ((PLAIN_WORDS + 1) << 16 | VARIABLE) || words[at + 3] != WORKGROUP)
            continue;
        words[at] = PLAIN_WORDS << 16 | VARIABLE;
        const size_t end = at + PLAIN_WORDS;
        memmove(&words[end], &words[end + 1], (--count - end) * sizeof *words);
    }
    return count;
}

/* A miscompiled copy of the module, or null if no rule asks for one. */
static VkShaderModule miscompile(VkDevice device, VkShaderModule handle, const struct event *event)
{
    static const char *const faults[] = {"swap", "remove", "literal"};
    const struct module *module = RECORD(struct module, device, MODULE, handle);
    size_t count = module->count;
    uint32_t *words = malloc(count * sizeof *words);
    if (!words)
        abort();
    memcpy(words, module->words, count * sizeof *words);
    bool changed = false;
    for (size_t i = 0; i < ARRAY_LENGTH(faults); i++) {
        EACH_RULE (rule, faults[i], event) {
            count = mutate(rule, words, count);
            changed = true;
        }
    }
    if (next_rule(NULL, "uninitialize", event)) {
        count = uninitialize(words, count);
        changed = true;
    }
    VkShaderModule copy = VK_NULL_HANDLE;
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = count * sizeof *words,
                                     .pCode = words};
    if (changed && DEVICE_OF(device)->CreateShaderModule(device, &info, NULL, &copy) != VK_SUCCESS)
        abort();
    free(words);
    return copy;
}

static VkResult create_pipeline(VkDevice device, VkPipelineCache cache,
                                VkComputePipelineCreateInfo info,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipeline)
{
    struct device *next = DEVICE_OF(device);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *size = info.stage.pNext;
    struct kernel kernel = {
        .varying =
            info.stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
        .asked_size = size ? size->requiredSubgroupSize : 0,
    };
    snprintf(kernel.entry_point, sizeof kernel.entry_point, "%s", info.stage.pName);
    const VkSpecializationInfo *asked = info.stage.pSpecializationInfo;
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    uint32_t count = asked ? asked->mapEntryCount : 0;
    for (uint32_t i = 0; i < count; i++) {
        const VkSpecializationMapEntry *entry = &asked->pMapEntries[i];
        uint32_t id = entry->constantID;
        if (id >= MAX_CONSTANTS || entry->size != sizeof(uint32_t))
            abort();
        memcpy(&kernel.constants[id], (const char *)asked->pData + entry->offset, entry->size);
        entries[i] = (VkSpecializationMapEntry){id, id * (uint32_t)entry->size, entry->size};
    }

    *pipeline = VK_NULL_HANDLE;
    if (interrupt(&(struct event){.place = "compile", .adapter = next->adapter, .kernel = &kernel}))
        next->lost = true;
    struct event event = {.adapter = next->adapter, .kernel = &kernel};
    EACH_RULE (rule, "refuse", &event)
        return rule_word(rule, "memory", 0) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_UNKNOWN;

    struct kernel changed = kernel;
    EACH_RULE (rule, "specialize", &event)
        changed.constants[rule_word(rule, "id", 0) % MAX_CONSTANTS] = rule_word(rule, "value", 0);
    VkSpecializationInfo given = {count, entries, sizeof changed.constants, changed.constants};
    info.stage.pSpecializationInfo = &given;
    VkShaderModule mutant = miscompile(device, info.stage.module, &event);
    if (mutant)
        info.stage.module = mutant;
    VkResult result = next->CreateComputePipelines(device, cache, 1, &info, allocator, pipeline);
    next->DestroyShaderModule(device, mutant, NULL);
    if (result == VK_SUCCESS)
        *RECORD(struct kernel, device, PIPELINE, *pipeline) = kernel;
    return result;
}

VkResult fault_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                      const VkComputePipelineCreateInfo *infos,
                                      const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkResult result = create_pipeline(device, cache, infos[i], allocator, &pipelines[i]);
        worst = result == VK_SUCCESS ? worst : result;
    }
    return worst;
}
