/* Compute pipelines, each compiled on a thread of its own. */
#include "gpu/vulkan/device.h"

#include "base/alloc.h"
#include "gpu/vulkan/retype.h"
#include "host/thread.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTANT_COUNT = 3 + GPU_MAX_CONSTANTS };

struct kernel {
    const struct device *device;
    const struct gpu_kernel_params *params;
    uint32_t *words;
    size_t bytes;
    struct thread *thread;
    /* The thread's, until it is joined. */
    VkResult result;
    VkPipeline pipeline;
};

bool vulkan_layout_init(struct device *device)
{
    VkDescriptorSetLayoutBinding bindings[GPU_MAX_BINDINGS];
    for (uint32_t i = 0; i < GPU_MAX_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = GPU_MAX_BINDINGS,
        .pBindings = bindings,
    };
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &device->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, GPU_MAX_PUSH_BYTES},
    };
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = GPU_MAX_DISPATCHES,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                              GPU_MAX_DISPATCHES * GPU_MAX_BINDINGS},
    };
    return CALL(device, vkCreateDescriptorSetLayout, &set, NULL, &device->set_layout) &&
           CALL(device, vkCreatePipelineLayout, &layout, NULL, &device->pipeline_layout) &&
           CALL(device, vkCreateDescriptorPool, &pool, NULL, &device->descriptors);
}

void vulkan_layout_finish(struct device *device)
{
    device->vk.vkDestroyDescriptorPool(device->handle, device->descriptors, NULL);
    device->vk.vkDestroyPipelineLayout(device->handle, device->pipeline_layout, NULL);
    device->vk.vkDestroyDescriptorSetLayout(device->handle, device->set_layout, NULL);
}

static VkResult create_pipeline(struct kernel *kernel, VkShaderModule module)
{
    const struct device *device = kernel->device;
    const struct gpu_kernel_params *params = kernel->params;
    uint32_t constants[CONSTANT_COUNT];
    memcpy(constants, params->local_size, sizeof params->local_size);
    memcpy(constants + 3, params->constants, sizeof params->constants);
    VkSpecializationMapEntry entries[CONSTANT_COUNT];
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        entries[i] =
            (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    const VkSpecializationInfo specialization = {CONSTANT_COUNT, entries, sizeof constants,
                                                 constants};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = params->subgroup_size,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = params->code->entry_point,
                  .pSpecializationInfo = &specialization},
        .layout = device->pipeline_layout,
    };
    if (params->subgroup_size) {
        info.stage.pNext = &size;
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    } else if (params->matrix) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    } else if (params->varying_subgroup_size) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    }
    return device->vk.vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                               &kernel->pipeline);
}

static void compile(void *argument)
{
    struct kernel *kernel = argument;
    const struct device *device = kernel->device;
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = kernel->bytes,
                                           .pCode = kernel->words};
    VkShaderModule module;
    semaphore_acquire(device->compilers);
    if (device->should_cancel && device->should_cancel(device->cancel_context))
        kernel->result = VK_ERROR_UNKNOWN;
    else
        kernel->result = device->vk.vkCreateShaderModule(device->handle, &info, NULL, &module);
    if (kernel->result == VK_SUCCESS) {
        kernel->result = create_pipeline(kernel, module);
        device->vk.vkDestroyShaderModule(device->handle, module, NULL);
    }
    semaphore_release(device->compilers);
}

void *vulkan_start_kernel(void *handle, const struct gpu_kernel_params *params)
{
    struct kernel *kernel = alloc_zeroed(1, sizeof *kernel);
    kernel->device = handle;
    kernel->bytes = params->code->bytes;
    kernel->words = params->matrix ? vulkan_retype(params->code, params->matrix, &kernel->bytes)
                                   : gpu_code_words(params->code);
    kernel->params = params;
    kernel->thread = thread_start(compile, kernel);
    return kernel;
}

const struct gpu_trouble *vulkan_await_kernel(void *handle, void *started)
{
    struct device *device = handle;
    struct kernel *kernel = started;
    /* A container's limit on threads must not pass for a driver that refuses the kernel. */
    if (kernel->thread)
        thread_join(kernel->thread);
    else
        compile(kernel);
    if (vulkan_check(device, kernel->result, "vkCreateComputePipelines"))
        return NULL;
    if (device->trouble.kind == GPU_REFUSED)
        vulkan_refuse(device, "%s", vulkan_result_name(kernel->result));
    /* Other work may have used up the memory, so this says nothing of the kernel. */
    if (kernel->result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        kernel->result == VK_ERROR_OUT_OF_HOST_MEMORY)
        device->trouble.kind = GPU_INVALID;
    return &device->trouble;
}

VkPipeline vulkan_pipeline(const void *kernel)
{
    return ((const struct kernel *)kernel)->pipeline;
}

void vulkan_destroy_kernel(void *handle, void *kernel)
{
    const struct device *device = handle;
    device->vk.vkDestroyPipeline(device->handle, vulkan_pipeline(kernel), NULL);
    alloc_free(((struct kernel *)kernel)->words);
    alloc_free(kernel);
}
