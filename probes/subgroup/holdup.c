/* Looks for proof that a subgroup barrier holds up no other subgroup, in a way that cannot hang. */
#include "probes/subgroup/subgroup.h"

#include "subgroup/holdup.comp.h"

enum { WORKGROUPS = 8, LOOKS = 1024, TRIALS = 8 };

struct gpu_kernel *holdup_kernel(struct probe *probe)
{
    const uint32_t local_size = probe_local_size(probe, 2 * probe->limits->subgroup_size);
    return gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &subgroup_holdup_code,
                                                              .local_size = {local_size}});
}

bool holdup_ruled_out(struct probe *probe)
{
    struct gpu *gpu = probe->gpu;
    struct gpu_kernel *kernel = holdup_kernel(probe);
    struct gpu_buffer *buffer = gpu_buffer(gpu, WORKGROUPS);
    const uint32_t looks = LOOKS;
    for (int trial = 0; trial < TRIALS; trial++) {
        gpu_fill(gpu, buffer, 0, WORKGROUPS, GPU_SENTINEL);
        gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel,
                                                 .buffers = {buffer},
                                                 .workgroups = {WORKGROUPS},
                                                 GPU_PUSH(looks)});
        const uint32_t *sightings = gpu_read(gpu, buffer, 0, WORKGROUPS);
        if (!gpu_submit(gpu, NULL) || !subgroup_kernel_ran(probe, sightings[0]))
            return false;
        for (int i = 0; i < WORKGROUPS; i++)
            if (sightings[i] == 1)
                return true;
    }
    return false;
}
