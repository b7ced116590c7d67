/* The cache of kernels, and rehearsals. */
#include "gpu/state.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct gpu_kernel {
    struct gpu_kernel *next;
    struct gpu_kernel_params params;
    void *handle; /* null if the adapter had failed */
    bool compiling, accepted, invalid;
    bool rehearsed; /* and not yet asked for in earnest */
    char refusal[GPU_REASON_BYTES];
};

static void assert_within_limits(const struct gpu *gpu, const struct gpu_kernel_params *params)
{
    const uint32_t *local_size = params->local_size, width = params->subgroup_size;
    const uint64_t invocations = (uint64_t)local_size[0] * local_size[1] * local_size[2];
    const struct advertised *limits = &gpu->adapter->advertised;
    const struct gpu_features *features = &gpu->device.features;
    for (int axis = 0; axis < 3; axis++)
        assert(local_size[axis] <= limits->max_local_size[axis]);
    assert(invocations <= limits->max_invocations);
    if (!width)
        return;
    assert(width >= features->min_subgroup_size && width <= features->max_subgroup_size);
    assert(local_size[0] % width == 0);
    assert(invocations / width <= MAXIMUM(features->max_subgroups_per_workgroup, 1));
}

static bool same_params(const struct gpu_kernel_params *a, const struct gpu_kernel_params *b)
{
    return a->code == b->code && a->matrix == b->matrix && a->subgroup_size == b->subgroup_size &&
           a->varying_subgroup_size == b->varying_subgroup_size &&
           memcmp(a->local_size, b->local_size, sizeof a->local_size) == 0 &&
           memcmp(a->constants, b->constants, sizeof a->constants) == 0;
}

static struct gpu_kernel *add_kernel(struct gpu *gpu, const struct gpu_kernel_params *params)
{
    struct gpu_kernel *kernel = alloc_zeroed(1, sizeof *kernel);
    kernel->next = gpu->kernels;
    kernel->params = *params;
    gpu->kernels = kernel;
    kernel->compiling = !gpu->failure || (gpu->rehearsing && !gpu_broken(gpu));
    if (kernel->compiling)
        kernel->handle = gpu->backend->start_kernel(gpu->device.handle, &kernel->params);
    return kernel;
}

struct gpu_kernel *gpu_kernel(struct gpu *gpu, const struct gpu_kernel_params *params)
{
    struct gpu_kernel_params wanted = *params;
    for (int axis = 0; axis < 3; axis++)
        wanted.local_size[axis] = MAXIMUM(wanted.local_size[axis], 1);
    assert_within_limits(gpu, &wanted);

    struct gpu_kernel *kernel = gpu->kernels;
    while (kernel && !same_params(&kernel->params, &wanted))
        kernel = kernel->next;
    if (!kernel)
        kernel = add_kernel(gpu, &wanted);
    kernel->rehearsed = gpu->rehearsing;
    return kernel;
}

void gpu_rehearse(struct gpu *gpu)
{
    gpu_poll_cancel(gpu);
    gpu->rehearsing = !gpu->failure;
    gpu_fail(gpu, FAILURE_DRIVER, "this is a rehearsal");
}

static void await(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (!kernel->compiling)
        return;
    if (gpu->params.on_compiling)
        gpu->params.on_compiling(gpu->params.context);
    const struct gpu_trouble *trouble =
        gpu->backend->await_kernel(gpu->device.handle, kernel->handle);
    kernel->compiling = false;
    kernel->accepted = !trouble;
    kernel->invalid = trouble && trouble->kind == GPU_INVALID;
    if (trouble && (trouble->kind == GPU_REFUSED || kernel->invalid))
        snprintf(kernel->refusal, sizeof kernel->refusal, "%s", trouble->reason);
    else
        gpu_check(gpu, trouble);
    gpu_report_progress(gpu);
}

bool gpu_kernel_accepted(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (gpu->rehearsing)
        return true;
    await(gpu, kernel);
    if (!kernel->accepted) /* That may be the caller's doing. */
        gpu_poll_cancel(gpu);
    if (kernel->invalid)
        gpu_fail(gpu, FAILURE_DRIVER, "the kernel %s could not be made: %s",
                 kernel->params.code->entry_point, kernel->refusal);
    return kernel->accepted;
}

/* Oldest first, which is the order that they finish in, so that progress is reported evenly. */
static void finish_from(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (!kernel)
        return;
    finish_from(gpu, kernel->next);
    if (!gpu->rehearsing)
        await(gpu, kernel);
}

void gpu_finish_compiling(struct gpu *gpu)
{
    finish_from(gpu, gpu->kernels);
}

bool gpu_may_be_compiling(const struct gpu *gpu)
{
    const struct gpu_kernel *kernel = gpu->kernels;
    while (kernel && !kernel->compiling)
        kernel = kernel->next;
    return kernel != NULL;
}

void *gpu_kernel_handle(struct gpu *gpu, struct gpu_kernel *kernel)
{
    if (!gpu_kernel_accepted(gpu, kernel))
        gpu_fail(gpu, FAILURE_DRIVER, "the driver refused the kernel %s with %s",
                 kernel->params.code->entry_point, kernel->refusal);
    return gpu->failure ? NULL : kernel->handle;
}

void gpu_release_kernels(struct gpu *gpu, bool rehearsed_too)
{
    for (struct gpu_kernel **link = &gpu->kernels; *link;) {
        struct gpu_kernel *kernel = *link;
        if (kernel->rehearsed && !rehearsed_too) {
            link = &kernel->next;
            continue;
        }
        await(gpu, kernel);
        *link = kernel->next;
        if (kernel->handle && !gpu->abandoned)
            gpu->backend->destroy_kernel(gpu->device.handle, kernel->handle);
        alloc_free(kernel);
    }
}
