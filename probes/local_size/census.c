#include "probes/local_size/census.h"

#include "local_size/arguments.comp.h"
#include "local_size/heavy.comp.h"
#include "local_size/light.comp.h"
#include "local_size/sharing.comp.h"

enum { RECORD_WORDS = sizeof(struct census_record) / sizeof(u32), MOST_WORKGROUPS = 27 };

static const struct extent grids[] = {{{1, 1, 1}}, {{2, 1, 1}}, {{2, 2, 1}}, {{3, 2, 2}}};

static const struct {
    const struct gpu_code *code;
    const char *description;
} loads[] = {
    [LOAD_LIGHT] = {&local_size_light_code, ""},
    [LOAD_REGISTERS] = {&local_size_heavy_code, " under register pressure"},
    [LOAD_SHARED] = {&local_size_sharing_code, " with all shared memory"},
};

void census_init(struct census *census, struct probe *probe)
{
    struct gpu *gpu = probe->gpu;
    const size_t records = (size_t)probe->limits->max_invocations * MOST_WORKGROUPS + 1;
    *census = (struct census){
        .probe = probe,
        .plan = {.shared_words = probe->limits->max_shared_bytes / sizeof(u32),
                 .factors = census->factors},
        .expected = arena_alloc(&probe->arena, records, sizeof *census->expected),
        .argument_writer =
            gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &local_size_arguments_code}),
        .record_buffer = gpu_buffer(gpu, records * RECORD_WORDS),
        .factor_buffer = gpu_buffer(gpu, FACTOR_WORDS),
        .argument_buffer = gpu_buffer(gpu, 3),
    };
    for (uint32_t i = 0; i < FACTOR_WORDS; i++)
        census->factors[i] = random_next(&probe->random);
    gpu_write(gpu, census->factor_buffer, 0, FACTOR_WORDS, census->factors);
}

static struct gpu_kernel_params kernel_params(const struct census *census, enum load load,
                                              struct extent size)
{
    return (struct gpu_kernel_params){
        .code = loads[load].code,
        .local_size = {size.along[0], size.along[1], size.along[2]},
        .constants = {load == LOAD_SHARED ? census->plan.shared_words : 0},
    };
}

void census_prepare(struct census *census, enum load load, struct extent local_size)
{
    const struct gpu_kernel_params params = kernel_params(census, load, local_size);
    gpu_kernel(census->probe->gpu, &params);
}

static size_t record_words(const struct census *census)
{
    return ((size_t)census_population(&census->plan) + 1) * RECORD_WORDS;
}

static const char *dispatch_and_judge(struct census *census, struct gpu_kernel *kernel,
                                      struct gpu_buffer *indirect)
{
    struct gpu *gpu = census->probe->gpu;
    const uint32_t *counts = census->plan.workgroups.along;
    const struct census_push push = {census_population(&census->plan), CENSUS_STEPS};
    gpu_dispatch(gpu,
                 &(struct gpu_dispatch){.kernel = kernel,
                                        .buffers = {census->record_buffer, census->factor_buffer},
                                        .workgroups = {counts[0], counts[1], counts[2]},
                                        .indirect = indirect,
                                        GPU_PUSH(push)});
    const struct census_record *found =
        gpu_read(gpu, census->record_buffer, 0, record_words(census));
    struct gpu_time time;
    if (!gpu_submit(gpu, &time))
        return NULL;
    census->latest_ns = time.ns;
    census->left_trace = found->runs != GPU_SENTINEL;
    return census_judge(&census->plan, census->expected, found, &census->probe->arena);
}

static void plan_workgroups(struct census *census, struct extent workgroups)
{
    census->plan.workgroups = workgroups;
    census_expect(&census->plan, census->expected);
}

static const char *run_direct(void *context, struct gpu_kernel *kernel)
{
    struct census *census = context;
    gpu_fill(census->probe->gpu, census->record_buffer, 0, record_words(census), GPU_SENTINEL);
    const char *wrong = dispatch_and_judge(census, kernel, NULL);
    const uint32_t ran = extent_volume(census->plan.workgroups);
    const double fitting = ran * census->probe->submission_limit_ns / census->latest_ns;
    census->ran_alone = ran == 1;
    for (size_t i = ARRAY_LENGTH(grids) - 1; extent_volume(grids[i]) > ran; i--) {
        if (extent_volume(grids[i]) < fitting) {
            plan_workgroups(census, grids[i]);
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
    struct census *census = context;
    struct gpu *gpu = census->probe->gpu;
    const bool by_kernel = census->indirect_runs % 2;
    const struct extent counts =
        indirect_counts[census->indirect_runs++ % ARRAY_LENGTH(indirect_counts)];
    plan_workgroups(census, counts);

    gpu_fill(gpu, census->record_buffer, 0, record_words(census), GPU_SENTINEL);
    if (by_kernel)
        gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = census->argument_writer,
                                                 .buffers = {census->argument_buffer},
                                                 GPU_PUSH(counts)});
    else
        gpu_write(gpu, census->argument_buffer, 0, 3, counts.along);
    const char *wrong = dispatch_and_judge(census, kernel, census->argument_buffer);
    if (!wrong)
        return NULL;
    return TEXT(census->probe, "%ux%ux%u workgroups, written by a %s: %s", counts.along[0],
                counts.along[1], counts.along[2], by_kernel ? "kernel" : "copy", wrong);
}

static struct tally take(struct census *census, uint32_t repeats,
                         const char *(*run)(void *, struct gpu_kernel *))
{
    const struct census_plan *plan = &census->plan;
    const uint32_t *size = plan->local_size.along;
    const struct experiment experiment = {
        .name = TEXT(census->probe, "local size %ux%ux%u%s", size[0], size[1], size[2],
                     loads[plan->load].description),
        .kernel = kernel_params(census, plan->load, plan->local_size),
        .run = run,
        .context = census,
        .repeats = repeats,
        .too_small = run == run_direct ? &census->ran_alone : NULL,
    };
    const struct tally tally = experiment_run(census->probe, &experiment);
    tally_add(&census->compiled, tally.refused ? tally : (struct tally){.trials = 1});
    return tally;
}

struct tally census_take(struct census *census, enum load load, struct extent local_size,
                         uint32_t repeats)
{
    census->plan.load = load;
    census->plan.local_size = local_size;
    /* A load makes a workgroup tens of times longer, so one is timed before there are more. */
    const bool light = load == LOAD_LIGHT;
    plan_workgroups(census, grids[light ? ARRAY_LENGTH(grids) - 1 : 0]);
    return take(census, light ? repeats : repeats + 1, run_direct);
}

struct tally census_take_indirect(struct census *census, struct extent local_size, uint32_t repeats)
{
    /* Were the sentinel ever taken for counts, the dispatch would outlast any watchdog. */
    gpu_fill(census->probe->gpu, census->argument_buffer, 0, 3, 1);
    if (!gpu_submit(census->probe->gpu, NULL))
        return (struct tally){0};
    census->plan.load = LOAD_LIGHT;
    census->plan.local_size = local_size;
    return take(census, repeats, run_indirect);
}
