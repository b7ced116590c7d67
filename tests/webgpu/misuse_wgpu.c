/* Gives wgpu work that it must reject, which no probe does, and then work that is valid. For each
 * it prints the name, the failure or "none", and the reason or the word that was read. */
#include "instance/instance.h"
#include "report/names.h"

#include <stdio.h>

#define KERNEL(size, body)                                                                         \
    "@group(0) @binding(0) var<storage, read_write> word: u32;"                                    \
    "@compute @workgroup_size(" #size ") fn main() {" body "}"

static const struct gpu_code valid = {.entry_point = "valid",
                                      .wgsl = {.text = KERNEL(1, "word = 7u;"), .bindings = 1}};
static const struct gpu_code invalid = {.entry_point = "invalid",
                                        .wgsl = {.text = KERNEL(1, "word = 1.5;"), .bindings = 1}};
static const struct gpu_code empty = {.entry_point = "empty", .wgsl = {.text = KERNEL(1, "")}};
static const struct gpu_code too_wide = {.entry_point = "too_wide",
                                         .wgsl = {.text = KERNEL(8192, "")}};

static void report(struct gpu *gpu, const char *name, uint32_t word)
{
    if (gpu_failure(gpu))
        printf("%s\t%s\t%s\n", name, failure_names[gpu_failure(gpu)], gpu_failure_reason(gpu));
    else
        printf("%s\tnone\t%u\n", name, word);
    gpu_release(gpu);
}

static bool compile(struct gpu *gpu, const struct gpu_code *code)
{
    return gpu_kernel_accepted(gpu, gpu_kernel(gpu, &(struct gpu_kernel_params){.code = code}));
}

/* `beside` is compiled just before the dispatch, as a kernel of a later probe would be. */
static void dispatch(struct gpu *gpu, const char *name, bool bound, const struct gpu_code *beside)
{
    struct gpu_kernel *kernel = gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &valid});
    struct gpu_buffer *buffer = gpu_buffer(gpu, 1);
    gpu_finish_compiling(gpu);
    gpu_kernel(gpu, &(struct gpu_kernel_params){.code = beside});
    gpu_finish_compiling(gpu);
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
    dispatch(gpu, "beside a valid kernel", true, &empty);
    dispatch(gpu, "beside an invalid kernel", true, &invalid);
    report(gpu, "invalid kernel", compile(gpu, &invalid));
    report(gpu, "invalid pipeline", compile(gpu, &too_wide));
    dispatch(gpu, "missing buffer", false, &valid);
    dispatch(gpu, "afterwards", true, &valid);
    gpu_destroy(gpu);
    gpu_instance_destroy(instance);
    return 0;
}
