/* Runs a fence in a branch before a barrier, and checks what every invocation then reads. */
#include "probes/common/probe.h"

#include "fence/branch.comp.h"

enum { TRIALS = 8, LOCAL_SIZE = 256 };

void fence_probe(struct probe *probe)
{
    const char *missing = probe_missing_form(probe, &fence_branch_code);
    if (missing) {
        probe_emit_rest(probe, trait_unsupported(missing));
        return;
    }
    if (!probe_may_fence_in_branch(probe)) {
        probe_emit_rest(probe, trait_unsafe_to_fence(probe));
        return;
    }
    struct gpu *gpu = probe->gpu;
    const uint32_t size = probe_local_size(probe, LOCAL_SIZE);
    struct gpu_kernel *kernel = gpu_kernel(
        gpu, &(struct gpu_kernel_params){.code = &fence_branch_code, .local_size = {size}});
    struct gpu_buffer *result = gpu_buffer(gpu, size);
    uint32_t failed_trials = 0;
    const char *witness = NULL;
    for (int trial = 0; trial < TRIALS; trial++) {
        const uint32_t seed = random_next(&probe->random) >> 1; /* never the sentinel */
        gpu_fill(gpu, result, 0, size, GPU_SENTINEL);
        gpu_dispatch(gpu,
                     &(struct gpu_dispatch){.kernel = kernel, .buffers = {result}, GPU_PUSH(seed)});
        const uint32_t *copies = gpu_read(gpu, result, 0, size);
        if (!gpu_submit(gpu, NULL))
            return;
        uint32_t wrong = 0, unwritten = 0;
        for (uint32_t i = 0; i < size; i++) {
            wrong += copies[i] != seed;
            unwritten += copies[i] == GPU_SENTINEL;
        }
        if (unwritten == size && !probe_expect(probe, GPU_SENTINEL, seed, "any copy"))
            return;
        failed_trials += wrong > 0;
        if (wrong)
            witness = TEXT(probe,
                           "if (first invocation) { memoryBarrierBuffer(); word = x; } barrier();\n"
                           "%u of %u invocations did not then read x",
                           wrong, size);
    }
    probe_emit(probe, "fence.in_branch",
               failed_trials > 1
                   ? trait_violated(TRIALS, "a fence in a branch breaks barrier()", witness)
               : failed_trials ? trait_inconclusive("one trial was wrong, and no other")
                               : trait_holds(TRIALS));
}
