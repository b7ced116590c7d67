/* Compute pipelines, each compiled on a thread of its own. */
#include "gpu/device.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { CONSTANT_COUNT = 3 + GPU_MAX_CONSTANTS };

struct gpu_kernel {
    struct gpu_kernel *next;
    struct gpu *gpu;
    const struct gpu_code *code;
    uint32_t constants[CONSTANT_COUNT];
    uint32_t subgroup_size;
    bool varying_subgroup_size;
    bool compiling;
    bool rehearsed; /* and not yet asked for in earnest */
    uv_thread_t thread;
    /* The thread's, until it is joined. */
    VkResult result;
    VkPipeline pipeline;
};

bool layout_init(struct gpu *gpu)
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
        .pSetLayouts = &gpu->set_layout,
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
    return CALL(gpu, vkCreateDescriptorSetLayout, gpu->device, &set, NULL, &gpu->set_layout) &&
           CALL(gpu, vkCreatePipelineLayout, gpu->device, &layout, NULL, &gpu->pipeline_layout) &&
           CALL(gpu, vkCreateDescriptorPool, gpu->device, &pool, NULL, &gpu->descriptors);
}

static VkResult create_pipeline(struct gpu_kernel *kernel, VkShaderModule module)
{
    VkSpecializationMapEntry entries[CONSTANT_COUNT];
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        entries[i] =
            (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    const VkSpecializationInfo specialization = {CONSTANT_COUNT, entries, sizeof kernel->constants,
                                                 kernel->constants};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = kernel->subgroup_size,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = kernel->code->entry_point,
                  .pSpecializationInfo = &specialization},
        .layout = kernel->gpu->pipeline_layout,
    };
    if (kernel->subgroup_size) {
        info.stage.pNext = &size;
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    } else if (kernel->varying_subgroup_size) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    }
    return vkCreateComputePipelines(kernel->gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                                    &kernel->pipeline);
}

static void compile(void *argument)
{
    struct gpu_kernel *kernel = argument;
    struct gpu *gpu = kernel->gpu;
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = kernel->code->bytes,
                                           .pCode = kernel->code->words};
    VkShaderModule module;
    uv_sem_wait(&gpu->compilers);
    kernel->result = vkCreateShaderModule(gpu->device, &info, NULL, &module);
    if (kernel->result == VK_SUCCESS) {
        kernel->result = create_pipeline(kernel, module);
        vkDestroyShaderModule(gpu->device, module, NULL);
    }
    uv_sem_post(&gpu->compilers);
}

static void report_compiling(const struct gpu *gpu)
{
    if (gpu->params.on_compiling)
        gpu->params.on_compiling(gpu->params.context);
}

static void assert_within_limits(const struct gpu *gpu, const struct gpu_kernel *kernel)
{
    const uint32_t *local_size = kernel->constants, width = kernel->subgroup_size;
    const uint64_t invocations = (uint64_t)local_size[0] * local_size[1] * local_size[2];
    const VkPhysicalDeviceLimits *limits = &gpu->physical->limits;
    for (int axis = 0; axis < 3; axis++)
        assert(local_size[axis] <= limits->maxComputeWorkGroupSize[axis]);
    assert(invocations <= limits->maxComputeWorkGroupInvocations);
    if (!width)
        return;
    assert(width >= gpu->features.min_subgroup_size && width <= gpu->features.max_subgroup_size);
    assert(local_size[0] % width == 0);
    assert(invocations / width <= MAXIMUM(gpu->features.max_subgroups_per_workgroup, 1));
}

struct gpu_kernel *gpu_kernel(struct gpu *gpu, const struct gpu_kernel_params *params)
{
    struct gpu_kernel wanted = {.next = gpu->kernels,
                                .gpu = gpu,
                                .code = params->code,
                                .subgroup_size = params->subgroup_size,
                                .varying_subgroup_size = params->varying_subgroup_size,
                                .rehearsed = gpu->rehearsing,
                                .result = VK_ERROR_OUT_OF_HOST_MEMORY};
    for (int axis = 0; axis < 3; axis++)
        wanted.constants[axis] = MAXIMUM(params->local_size[axis], 1);
    memcpy(wanted.constants + 3, params->constants, sizeof params->constants);
    assert_within_limits(gpu, &wanted);

    for (struct gpu_kernel *known = gpu->kernels; known; known = known->next)
        if (known->code == wanted.code && known->subgroup_size == wanted.subgroup_size &&
            known->varying_subgroup_size == wanted.varying_subgroup_size &&
            memcmp(known->constants, wanted.constants, sizeof wanted.constants) == 0) {
            known->rehearsed = gpu->rehearsing;
            return known;
        }

    struct gpu_kernel *kernel = alloc_zeroed(1, sizeof *kernel);
    *kernel = wanted;
    gpu->kernels = kernel;
    if (gpu->failure && !gpu->rehearsing)
        return kernel;
    kernel->compiling = uv_thread_create(&kernel->thread, compile, kernel) == 0;
    /* A container's limit on threads must not pass for a driver that refuses the kernel. */
    if (!kernel->compiling) {
        report_compiling(gpu);
        compile(kernel);
        device_report_progress(gpu);
    }
    return kernel;
}

void gpu_rehearse(struct gpu *gpu)
{
    gpu_fail(gpu, FAILURE_DRIVER, "this is a rehearsal");
    gpu->rehearsing = true;
}

bool gpu_kernel_accepted(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (gpu->rehearsing)
        return true;
    if (kernel->compiling) {
        report_compiling(gpu);
        uv_thread_join(&kernel->thread);
        kernel->compiling = false;
        device_report_progress(gpu);
        if (kernel->result == VK_ERROR_DEVICE_LOST)
            device_check(gpu, kernel->result, "vkCreateComputePipelines");
    }
    return kernel->result == VK_SUCCESS;
}

/* Oldest first, which is the order that they finish in, so that progress is reported evenly. */
static void finish_from(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (!kernel)
        return;
    finish_from(gpu, kernel->next);
    gpu_kernel_accepted(gpu, kernel);
}

void gpu_finish_compiling(struct gpu *gpu)
{
    finish_from(gpu, gpu->kernels);
}

VkPipeline kernel_pipeline(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (!gpu_kernel_accepted(gpu, kernel) && !gpu->failure)
        gpu_fail(gpu, FAILURE_DRIVER, "the driver refused the kernel %s with %s",
                 kernel->code->entry_point, result_name(kernel->result));
    return gpu->failure ? VK_NULL_HANDLE : kernel->pipeline;
}

void kernels_release(struct gpu *gpu, bool rehearsed_too)
{
    for (struct gpu_kernel **link = &gpu->kernels; *link;) {
        struct gpu_kernel *kernel = *link;
        if (kernel->rehearsed && !rehearsed_too) {
            link = &kernel->next;
            continue;
        }
        gpu_kernel_accepted(gpu, kernel);
        *link = kernel->next;
        vkDestroyPipeline(gpu->device, kernel->pipeline, NULL);
        free(kernel);
    }
}
