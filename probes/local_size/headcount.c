#include "probes/local_size/headcount.h"

#include "local_size/arguments.comp.h"
#include "local_size/heavy.comp.h"
#include "local_size/light.comp.h"
#include "local_size/sharing.comp.h"

enum { RECORD_WORDS = sizeof(struct headcount_record) / sizeof(u32), MOST_WORKGROUPS = 27 };

static const struct extent grids[] = {{{1, 1, 1}}, {{2, 1, 1}}, {{2, 2, 1}}, {{3, 2, 2}}};

static const struct {
    const struct gpu_code *code;
    const char *description;
} loads[] = {
    [LOAD_LIGHT] = {&local_size_light_code, ""},
    [LOAD_REGISTERS] = {&local_size_heavy_code, " under register pressure"},
    [LOAD_SHARED] = {&local_size_sharing_code, " with all shared memory"},
};

void headcount_init(struct headcount *headcount, struct probe *probe)
{
    struct gpu *gpu = probe->gpu;
    const size_t records = (size_t)probe->limits->max_invocations * MOST_WORKGROUPS + 1;
    *headcount = (struct headcount){
        .probe = probe,
        .plan = {.shared_words = probe->limits->max_shared_bytes / sizeof(u32),
                 .factors = headcount->factors},
        .expected = arena_alloc(&probe->arena, records, sizeof *headcount->expected),
        .argument_writer =
            gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &local_size_arguments_code}),
        .record_buffer = gpu_buffer(gpu, records * RECORD_WORDS),
        .factor_buffer = gpu_buffer(gpu, FACTOR_WORDS),
        .argument_buffer = gpu_buffer(gpu, 3),
    };
    for (uint32_t i = 0; i < FACTOR_WORDS; i++)
        headcount->factors[i] = random_next(&probe->random);
    gpu_write(gpu, headcount->factor_buffer, 0, FACTOR_WORDS, headcount->factors);
}

static struct gpu_kernel_params kernel_params(const struct headcount *headcount, enum load load,
                                              struct extent size)
{
    return (struct gpu_kernel_params){
        .code = loads[load].code,
        .local_size = {size.along[0], size.along[1], size.along[2]},
        .constants = {load == LOAD_SHARED ? headcount->plan.shared_words : 0},
    };
}

void headcount_prepare(struct headcount *headcount, enum load load, struct extent local_size)
{
    const struct gpu_kernel_params params = kernel_params(headcount, load, local_size);
    gpu_kernel(headcount->probe->gpu, &params);
}

static size_t record_words(const struct headcount *headcount)
{
    return ((size_t)headcount_population(&headcount->plan) + 1) * RECORD_WORDS;
}

static const char *dispatch_and_judge(struct headcount *headcount, struct gpu_kernel *kernel,
                                      struct gpu_buffer *indirect)
{
    struct gpu *gpu = headcount->probe->gpu;
    const uint32_t *counts = headcount->plan.workgroups.along;
    const struct headcount_push push = {headcount_population(&headcount->plan), HEADCOUNT_STEPS};
    gpu_dispatch(
        gpu, &(struct gpu_dispatch){.kernel = kernel,
                                    .buffers = {headcount->record_buffer, headcount->factor_buffer},
                                    .workgroups = {counts[0], counts[1], counts[2]},
                                    .indirect = indirect,
                                    GPU_PUSH(push)});
    const struct headcount_record *found =
        gpu_read(gpu, headcount->record_buffer, 0, record_words(headcount));
    struct gpu_time time;
    if (!gpu_submit(gpu, &time))
        return NULL;
    headcount->latest_ns = time.ns;
    headcount->left_trace = found->runs != GPU_SENTINEL;
    return headcount_judge(&headcount->plan, headcount->expected, found, &headcount->probe->arena);
}

static void plan_workgroups(struct headcount *headcount, struct extent workgroups)
{
    headcount->plan.workgroups = workgroups;
    headcount_expect(&headcount->plan, headcount->expected);
}

static const char *run_direct(void *context, struct gpu_kernel *kernel)
{
    struct headcount *headcount = context;
    gpu_fill(headcount->probe->gpu, headcount->record_buffer, 0, record_words(headcount),
             GPU_SENTINEL);
    const char *wrong = dispatch_and_judge(headcount, kernel, NULL);
    const uint32_t ran = extent_volume(headcount->plan.workgroups);
    const double fitting = ran * headcount->probe->submission_limit_ns / headcount->latest_ns;
    headcount->ran_alone = ran == 1;
    for (size_t i = ARRAY_LENGTH(grids) - 1; extent_volume(grids[i]) > ran; i--) {
        if (extent_volume(grids[i]) < fitting) {
            plan_workgroups(headcount, grids[i]);
            break;
        }
    }
    return wrong;
}

/* Each differs from the one before, so that stale arguments show. One dispatches nothing. */
static const struct extent indirect_counts[] = {
    {{3, 3, 3}}, {{2, 1, 1}}, {{1, 5, 2}}, {{0, 1, 1}}, {{7, 1, 3}}, {{1, 1, 1}}, {{4, 3, 2}},
};

static const char *run_indirect(void *context, struct gpu_kernel *kernel)
{
    struct headcount *headcount = context;
    struct gpu *gpu = headcount->probe->gpu;
    const bool by_kernel = headcount->indirect_runs % 2;
    const struct extent counts =
        indirect_counts[headcount->indirect_runs++ % ARRAY_LENGTH(indirect_counts)];
    plan_workgroups(headcount, counts);

    gpu_fill(gpu, headcount->record_buffer, 0, record_words(headcount), GPU_SENTINEL);
    if (by_kernel)
        gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = headcount->argument_writer,
                                                 .buffers = {headcount->argument_buffer},
                                                 GPU_PUSH(counts)});
    else
        gpu_write(gpu, headcount->argument_buffer, 0, 3, counts.along);
    const char *wrong = dispatch_and_judge(headcount, kernel, headcount->argument_buffer);
    if (!wrong)
        return NULL;
    return TEXT(headcount->probe, "%ux%ux%u workgroups, written by a %s: %s", counts.along[0],
                counts.along[1], counts.along[2], by_kernel ? "kernel" : "copy", wrong);
}

static struct tally take(struct headcount *headcount, uint32_t repeats,
                         const char *(*run)(void *, struct gpu_kernel *))
{
    const struct headcount_plan *plan = &headcount->plan;
    const uint32_t *size = plan->local_size.along;
    const struct experiment experiment = {
        .name = TEXT(headcount->probe, "local size %ux%ux%u%s", size[0], size[1], size[2],
                     loads[plan->load].description),
        .kernel = kernel_params(headcount, plan->load, plan->local_size),
        .run = run,
        .context = headcount,
        .repeats = repeats,
        .too_small = run == run_direct ? &headcount->ran_alone : NULL,
    };
    const struct tally tally = experiment_run(headcount->probe, &experiment);
    tally_add(&headcount->compiled, tally.refused ? tally : (struct tally){.trials = 1});
    return tally;
}

struct tally headcount_take(struct headcount *headcount, enum load load, struct extent local_size,
                            uint32_t repeats)
{
    headcount->plan.load = load;
    headcount->plan.local_size = local_size;
    /*
     * A heavier load makes a workgroup tens of times slower, so one is timed before more are run.
     */
    const bool light = load == LOAD_LIGHT;
    plan_workgroups(headcount, grids[light ? ARRAY_LENGTH(grids) - 1 : 0]);
    return take(headcount, light ? repeats : repeats + 1, run_direct);
}

struct tally headcount_take_indirect(struct headcount *headcount, struct extent local_size,
                                     uint32_t repeats)
{
    /*
     * If a driver read the sentinel as workgroup counts, the dispatch would outlast any watchdog.
     */
    gpu_fill(headcount->probe->gpu, headcount->argument_buffer, 0, 3, 1);
    if (!gpu_submit(headcount->probe->gpu, NULL))
        return (struct tally){0};
    headcount->plan.load = LOAD_LIGHT;
    headcount->plan.local_size = local_size;
    return take(headcount, repeats, run_indirect);
}
