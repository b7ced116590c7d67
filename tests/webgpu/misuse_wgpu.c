/* Gives wgpu work that it must reject, which no probe does, and then work that is valid. For each
 * it prints the name, the failure or "none", and the reason or the word that was read. */
#include "instance/instance.h"
#include "report/names.h"

#include <stdio.h>

#define KERNEL(body)                                                                               \
    "@group(0) @binding(0) var<storage, read_write> word: u32;"                                    \
    "@compute @workgroup_size(1) fn main() {" body "}"

static const struct gpu_code valid = {.entry_point = "valid",
                                      .wgsl = {.text = KERNEL("word = 7u;"), .bindings = 1}};
static const struct gpu_code invalid = {.entry_point = "invalid",
                                        .wgsl = {.text = KERNEL("word = 1.5;"), .bindings = 1}};

static void report(struct gpu *gpu, const char *name, uint32_t word)
{
    if (gpu_failure(gpu))
        printf("%s\t%s\t%s\n", name, failure_names[gpu_failure(gpu)], gpu_failure_reason(gpu));
    else
        printf("%s\tnone\t%u\n", name, word);
    gpu_release(gpu);
}

static void dispatch(struct gpu *gpu, const char *name, bool bound)
{
    struct gpu_kernel *kernel = gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &valid});
    struct gpu_buffer *buffer = gpu_buffer(gpu, 1);
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel, .buffers = {bound ? buffer : NULL}});
    const uint32_t *word = gpu_read(gpu, buffer, 0, 1);
    report(gpu, name, gpu_submit(gpu, NULL) ? *word : 0);
}

int main(void)
{
    struct error error;
    struct gpu_instance *instance = gpu_instance_create("vulkan", &error);
    struct gpu *gpu =
        instance ? gpu_adapter_open(instance, 0, &(struct gpu_params){0}, &error) : NULL;
    if (!gpu) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const struct gpu_kernel_params params = {.code = &invalid};
    gpu_kernel(gpu, &params);
    gpu_finish_compiling(gpu);
    dispatch(gpu, "beside an invalid kernel", true);
    report(gpu, "invalid kernel", gpu_kernel_accepted(gpu, gpu_kernel(gpu, &params)));
    dispatch(gpu, "missing buffer", false);
    dispatch(gpu, "afterwards", true);
    gpu_destroy(gpu);
    gpu_instance_destroy(instance);
    return 0;
}
