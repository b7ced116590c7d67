/* A runtime may offer subgroups without advertising one size for them. The size that a plain kernel
 * is told then stands for it, as it would for a program that asks in the same way. */
#include "gpu/state.h"

enum { LOCAL_SIZE = 64, LARGEST_SUBGROUP = 128 };

static const struct gpu_code code = {
    .entry_point = "gpu_subgroup_size",
    .wgsl = {.text = "@group(0) @binding(0) var<storage, read_write> told: atomic<u32>;\n"
                     "@compute @workgroup_size(S0)\n"
                     "fn main(@builtin(subgroup_size) size: u32) { atomicStore(&told, size); }\n",
             .bindings = 1,
             .subgroups = true},
};

void gpu_learn_subgroup_size(struct gpu *gpu)
{
    const struct advertised *advertised = &gpu->adapter->advertised;
    struct gpu_features *features = &gpu->device.features;
    if (!features->wgsl || !features->subgroup_classes || advertised->subgroup_size)
        return;
    const uint32_t local_size = MINIMUM(LOCAL_SIZE, advertised->max_invocations);
    struct gpu_kernel *kernel =
        gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &code, .local_size = {local_size}});
    struct gpu_buffer *buffer = gpu_buffer(gpu, 1);
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel, .buffers = {buffer}});
    const uint32_t *size = gpu_read(gpu, buffer, 0, 1);
    /* Subgroups that do not work even here are as good as none, and cost no other probe. */
    if (gpu_submit(gpu, NULL) && *size && *size <= LARGEST_SUBGROUP) {
        gpu->completed = *gpu->adapter;
        gpu->completed.advertised.subgroup_size = *size;
        gpu->adapter = &gpu->completed;
    } else {
        features->subgroup_classes = 0;
    }
}
