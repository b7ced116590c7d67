#include "probes/tiling/multiplier.h"

#include "tiling/checksum.comp.h"
#include "tiling/fill.comp.h"
#include "tiling/plain.comp.h"
#include "tiling/tiled.comp.h"

enum {
    HELPER_LOCAL_SIZE = 64,
    CHECKSUM_BAND_ROWS = 32,
    MOST_PRODUCTS = 256,
    EXACT_FLOATS = 1 << 24
};

struct timed_kernel {
    struct multiplier *multiplier;
    struct blocking blocking;
    struct gpu_kernel *kernel;
    const char *wrong; /* with the latest sample */
    uint32_t products; /* in it */
};

void multiplier_init(struct multiplier *multiplier, struct probe *probe)
{
    *multiplier = (struct multiplier){
        .probe = probe,
        .fill =
            gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &tiling_fill_code,
                                                               .local_size = {HELPER_LOCAL_SIZE}}),
        .checksum =
            gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &tiling_checksum_code,
                                                               .local_size = {HELPER_LOCAL_SIZE}}),
    };
}

static void dispatch(const struct multiplier *multiplier, struct gpu_kernel *kernel,
                     uint32_t across, uint32_t down)
{
    gpu_dispatch(multiplier->probe->gpu,
                 &(struct gpu_dispatch){.kernel = kernel,
                                        .buffers = {multiplier->a, multiplier->b, multiplier->c,
                                                    multiplier->checksums},
                                        .workgroups = {across, down},
                                        GPU_PUSH(multiplier->matrices)});
}

double multiplier_fill(struct multiplier *multiplier)
{
    struct gpu *gpu = multiplier->probe->gpu;
    const uint32_t size = multiplier->matrices.size;
    struct gpu_time time;
    dispatch(multiplier, multiplier->fill, size / HELPER_LOCAL_SIZE, size);
    const uint32_t *first = gpu_read(gpu, multiplier->a, 0, 1);
    if (gpu_submit(gpu, &time) && *first == GPU_SENTINEL)
        gpu_fail(gpu, FAILURE_NO_TRACE, "a dispatch left no trace: the matrices were not written");
    return time.ns;
}

void multiplier_resize(struct multiplier *multiplier, uint32_t size)
{
    struct probe *probe = multiplier->probe;
    const size_t words = (size_t)size * size;
    multiplier->matrices = (struct matrices_push){size, random_next(&probe->random)};
    multiplier->expected = product_checksums(multiplier->matrices, &probe->arena);
    multiplier->a = gpu_buffer(probe->gpu, words);
    multiplier->b = gpu_buffer(probe->gpu, words);
    multiplier->c = gpu_buffer(probe->gpu, words);
    multiplier->checksums = gpu_buffer(probe->gpu, size);
    multiplier_fill(multiplier);
}

struct gpu_kernel_params multiply_kernel(struct blocking blocking, bool tiled)
{
    return (struct gpu_kernel_params){
        .code = tiled ? &tiling_tiled_code : &tiling_plain_code,
        .local_size = {blocking.local_size[0], blocking.local_size[1]},
        .constants = {blocking.rows},
    };
}

/* Gives false unless the product is right. The check is a submission of its own, to stay untimed.
 */
static bool multiply(void *context, uint32_t products, struct gpu_time *time)
{
    struct timed_kernel *timed = context;
    struct multiplier *multiplier = timed->multiplier;
    struct gpu *gpu = multiplier->probe->gpu;
    const struct blocking *blocking = &timed->blocking;
    const uint32_t size = multiplier->matrices.size;

    /* The products add up in C, so that each one of them is checked. */
    gpu_fill(gpu, multiplier->c, 0, (size_t)size * size, 0);
    for (uint32_t i = 0; i < products; i++)
        dispatch(multiplier, timed->kernel,
                 size / (blocking->local_size[0] * COLUMNS_PER_INVOCATION),
                 size / (blocking->local_size[1] * blocking->rows));
    if (!gpu_submit(gpu, time))
        return false;

    gpu_fill(gpu, multiplier->checksums, 0, size, 0);
    dispatch(multiplier, multiplier->checksum, size / HELPER_LOCAL_SIZE, size / CHECKSUM_BAND_ROWS);
    const uint32_t *found = gpu_read(gpu, multiplier->checksums, 0, size);
    if (!gpu_submit(gpu, NULL))
        return false;
    if (!found[0] && !found[1] && !found[2]) {
        gpu_fail(gpu, FAILURE_NO_TRACE, "a dispatch left no trace: the product was not written");
        return false;
    }
    timed->products = products;
    timed->wrong =
        product_judge(multiplier->expected, found, size, products, &multiplier->probe->arena);
    multiplier->checked.trials += !timed->wrong;
    return !timed->wrong;
}

/* The first call returns the wrong result that the timing saw. Later calls try to repeat it. */
static const char *reproduce(void *context, struct gpu_kernel *kernel)
{
    (void)kernel;
    struct timed_kernel *timed = context;
    if (!timed->wrong)
        multiply(timed, timed->products, NULL);
    const char *wrong = timed->wrong;
    timed->wrong = NULL;
    return wrong;
}

struct measurement multiplier_time(struct multiplier *multiplier, struct blocking blocking,
                                   bool tiled, bool brief)
{
    struct probe *probe = multiplier->probe;
    const struct gpu_kernel_params params = multiply_kernel(blocking, tiled);
    struct timed_kernel timed = {multiplier, blocking, .kernel = gpu_kernel(probe->gpu, &params)};
    const uint32_t largest_element = MOST_MAGNITUDE * MOST_MAGNITUDE * multiplier->matrices.size;
    const struct workload workload = {
        .run = multiply,
        .context = &timed,
        .most_work = MINIMUM(MOST_PRODUCTS, EXACT_FLOATS / largest_element),
        .brief = brief,
    };
    const bool accepted = gpu_kernel_accepted(probe->gpu, timed.kernel);
    const struct measurement measurement =
        accepted ? measure(probe, &workload) : (struct measurement){0};
    if (accepted && !timed.wrong)
        return measurement;

    const struct experiment experiment = {
        .name = TEXT(probe, "%s, local size %ux%u, %u rows each", tiled ? "tiled" : "plain",
                     blocking.local_size[0], blocking.local_size[1], blocking.rows),
        .kernel = params,
        .run = reproduce,
        .context = &timed,
        .repeats = 1,
    };
    tally_add(&multiplier->checked, experiment_run(probe, &experiment));
    return measurement;
}
