/* Compute pipelines, each compiled on a thread of its own. */
#include "gpu/webgpu/device.h"

#include "base/alloc.h"
#include "gpu/wgsl.h"
#include "host/thread.h"

#include <string.h>

static void create_pipeline(struct kernel *kernel, WGPUShaderModule module)
{
    const struct webgpu_api *api = kernel->device->api;
    const WGPUComputePipelineDescriptor descriptor = {
        .label = webgpu_text(kernel->code->entry_point),
        .compute = {.module = module, .entryPoint = webgpu_text(WGSL_ENTRY_POINT)},
    };
    kernel->pipeline = api->DeviceCreateComputePipeline(kernel->device->handle, &descriptor);
    if (!kernel->complaint.made && (kernel->code->wgsl.bindings || kernel->code->wgsl.push))
        kernel->layout = api->ComputePipelineGetBindGroupLayout(kernel->pipeline, 0);
}

static void create_module_and_pipeline(struct kernel *kernel)
{
    const struct device *device = kernel->device;
    const WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                         .code = webgpu_text(kernel->source)};
    const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &source.chain,
                                                   .label = webgpu_text(kernel->code->entry_point)};
    webgpu_listen(&kernel->complaint);
    WGPUShaderModule module = device->api->DeviceCreateShaderModule(device->handle, &descriptor);
    if (!kernel->complaint.made)
        create_pipeline(kernel, module);
    device->api->ShaderModuleRelease(module);
    webgpu_heard(&kernel->complaint);
}

static void compile(void *argument)
{
    struct kernel *kernel = argument;
    const struct device *device = kernel->device;
    semaphore_acquire(device->compilers);
    if (device->should_cancel && device->should_cancel(device->cancel_context))
        webgpu_complain(&kernel->complaint, GPU_REFUSED, "the caller cancelled", webgpu_text(NULL));
    else
        create_module_and_pipeline(kernel);
    semaphore_release(device->compilers);
}

void *webgpu_start_kernel(void *handle, const struct gpu_kernel_params *params)
{
    struct kernel *kernel = alloc_zeroed(1, sizeof *kernel);
    kernel->device = handle;
    kernel->code = params->code;
    kernel->source = wgsl_source(params, WGSL_NAGA, &kernel->arena);
    /* GL has one context, and wgpu panics if a thread has to wait long for it. */
    if (kernel->source && strcmp(kernel->device->adapter->facts.api, "gl") != 0)
        kernel->thread = thread_start(compile, kernel);
    return kernel;
}

const struct gpu_trouble *webgpu_await_kernel(void *handle, void *started)
{
    (void)handle;
    struct kernel *kernel = started;
    if (kernel->thread)
        thread_join(kernel->thread);
    else if (kernel->source)
        compile(kernel);
    else
        webgpu_complain(&kernel->complaint, GPU_INVALID, "no WGSL form",
                        webgpu_text(kernel->code->wgsl.refusal));
    return webgpu_heard(&kernel->complaint);
}

void webgpu_destroy_kernel(void *handle, void *started)
{
    const struct device *device = handle;
    struct kernel *kernel = started;
    if (kernel->layout)
        device->api->BindGroupLayoutRelease(kernel->layout);
    if (kernel->pipeline)
        device->api->ComputePipelineRelease(kernel->pipeline);
    arena_finish(&kernel->arena);
    alloc_free(kernel);
}
