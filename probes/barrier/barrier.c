/* Tests the grid barrier in each of the header's idioms, and times it beside a new dispatch. */
#include "probes/common/calibration.h"
#include "probes/common/campaign.h"
#include "probes/common/measure.h"

#include "barrier/fences.comp.h"
#include "barrier/model.comp.h"
#include "barrier/step.comp.h"
#include "layout.h"

enum { SMALL_LOCAL_SIZE = 32, USUAL_LOCAL_SIZE = 256, SPINS_PER_ROUND = 64, LAUNCH_ATTEMPTS = 5 };

/* How the words that cross the barrier reach their readers. The last two are for WGSL. */
enum idiom { IDIOM_FENCES, IDIOM_MODEL, IDIOM_ONE_WORD, IDIOM_STORAGE_BARRIER };

static const char *const idiom_names[] = {
    [IDIOM_FENCES] = "fences",
    [IDIOM_MODEL] = "the memory model",
    [IDIOM_ONE_WORD] = "words that tell their round",
    [IDIOM_STORAGE_BARRIER] = "storageBarrier()",
};

static struct gpu_kernel *barrier_kernel(struct probe *probe, enum idiom idiom, uint32_t local_size,
                                         uint32_t carry)
{
    return rig_kernel(probe, idiom == IDIOM_MODEL ? &barrier_model_code : &barrier_fences_code,
                      local_size, (uint32_t[]){carry, idiom == IDIOM_ONE_WORD});
}

static struct campaign plan(struct probe *probe, enum idiom idiom, uint32_t wanted_local_size)
{
    const uint32_t local_size = probe_local_size(probe, wanted_local_size);
    const uint32_t oversubscribed = 2 * rig_resident_workgroups(probe, local_size);
    return (struct campaign){
        .what =
            TEXT(probe, "a grid barrier with %s, at local size %u", idiom_names[idiom], local_size),
        .launch = {.kernel = barrier_kernel(probe, idiom, local_size, CARRY_ALL),
                   .workgroups = CLAMP(oversubscribed, 32, RIG_MOST_WORKGROUPS),
                   .grid_barrier = true,
                   .variant = GT_TOP_BIT},
        .words_per_workgroup = 2 * local_size,
        .fences_in_branch = !probe->features->wgsl,
        /* On a busy host, each round can take a turn of its scheduler. */
        .most_rounds = probe->on_cpu ? 12 : BY_LEVEL(probe, 64, 128, 256),
        .spins_per_round = SPINS_PER_ROUND,
    };
}

struct timed_grid {
    struct rig *rig;
    struct gpu_kernel *kernel;
    uint32_t workgroups;
    struct trait *verdict;
};

static bool run_barriers(void *context, uint32_t rounds, struct gpu_time *time)
{
    const struct timed_grid *grid = context;
    struct rig *rig = grid->rig;
    struct launch launch = {.kernel = grid->kernel,
                            .workgroups = grid->workgroups,
                            .grid_barrier = true,
                            .seed = random_next(&rig->probe->random),
                            .rounds = rounds,
                            .variant = grid->workgroups};
    if (!rig_calibrate(rig, &launch))
        return false;
    /* Launching exactly as many spreads them evenly, but they may then not all start at once. */
    for (int attempt = 0; attempt < LAUNCH_ATTEMPTS; attempt++) {
        const struct observation observation =
            timed_trial(rig, &launch, time, "many grid barriers in a row", grid->verdict);
        if (observation.ending != ENDED_WELL || observation.participants == grid->workgroups)
            return observation.ending == ENDED_WELL;
        launch.workgroups = MINIMUM(2 * launch.workgroups, RIG_MOST_WORKGROUPS);
    }
    return false;
}

static bool run_dispatches(void *context, uint32_t rounds, struct gpu_time *time)
{
    const struct timed_grid *grid = context;
    struct probe *probe = grid->rig->probe;
    struct gpu_buffer *data = grid->rig->data;
    const uint32_t words = grid->workgroups, start = random_next(&probe->random);
    gpu_fill(probe->gpu, data, 0, words, start);
    gpu_fill(probe->gpu, data, words, words, GPU_SENTINEL);
    for (uint32_t round = 0; round < rounds; round++)
        gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = grid->kernel,
                                                        .buffers = {data},
                                                        .workgroups = {words},
                                                        GPU_PUSH(round)});
    const uint32_t *last = gpu_read(probe->gpu, data, rounds % 2 * words, words);
    bool right = gpu_submit(probe->gpu, time);
    const uint32_t expected = advance_by(start, rounds);
    for (uint32_t i = 0; right && i < words; i++)
        right = probe_expect(probe, last[i], expected, "a word carried between dispatches");
    return right;
}

/* Times each kernel on the full grid and on an eighth of it. The first on the full grid is the
 * trait's value, and kernels after the first carry no data. */
static struct trait time_rounds(struct rig *rig, struct workload workload,
                                struct gpu_kernel *const *kernels, size_t kernel_count,
                                struct trait *verdict)
{
    struct probe *probe = rig->probe;
    const uint32_t resident =
        rig_resident_workgroups(probe, probe_local_size(probe, USUAL_LOCAL_SIZE));
    const uint32_t grids[] = {resident / 8, resident};
    struct series series = {.axes = {"workgroups", "carries_data"}};
    struct trait trait =
        trait_inconclusive("the workgroups did not all run at once in time; is the "
                           "machine busy?");
    for (size_t k = 0; k < kernel_count; k++) {
        for (size_t g = probe->level == LEVEL_QUICK || grids[0] < 2; g < ARRAY_LENGTH(grids); g++) {
            workload.context = &(struct timed_grid){rig, kernels[k], grids[g], verdict};
            const struct measurement measured = measure(probe, &workload);
            if (!measured.samples)
                continue;
            probe_add_point(
                probe, &series,
                (struct series_point){{grids[g], k == 0}, measured.ns, measured.spread});
            if (k == 0 && grids[g] == resident)
                trait = trait_timed(probe, measured.ns, measured);
        }
    }
    trait.series = series;
    return trait;
}

/* Adds a campaign for each local size of the level, and gives the new count. */
static size_t add_plans(struct probe *probe, enum idiom idiom, struct campaign *campaigns,
                        size_t count)
{
    campaigns[count++] = plan(probe, idiom, USUAL_LOCAL_SIZE);
    if (probe->level != LEVEL_QUICK)
        campaigns[count++] = plan(probe, idiom, SMALL_LOCAL_SIZE);
    return count;
}

void barrier_probe(struct probe *probe)
{
    const bool wgsl = probe->features->wgsl, quick = probe->level == LEVEL_QUICK;
    const enum idiom first = wgsl ? IDIOM_ONE_WORD : IDIOM_FENCES;
    const enum idiom last = probe->features->memory_model ? IDIOM_MODEL : first;
    const uint32_t local_size = probe_local_size(probe, USUAL_LOCAL_SIZE);
    struct campaign campaigns[4], publishing[2];
    size_t campaign_count = add_plans(probe, first, campaigns, 0);
    if (last != first)
        campaign_count = add_plans(probe, last, campaigns, campaign_count);
    const bool publishes = probe_wants(probe, "barrier.storage_barrier");
    const size_t publishing_count =
        wgsl && publishes ? add_plans(probe, IDIOM_STORAGE_BARRIER, publishing, 0) : 0;
    struct gpu_kernel *timed[] = {
        barrier_kernel(probe, last, local_size, CARRY_LEADERS),
        barrier_kernel(probe, last, local_size, quick ? CARRY_LEADERS : CARRY_NOTHING),
    };
    struct gpu_kernel *step =
        !probe_wants(probe, "barrier.dispatch_latency_ns")
            ? NULL
            : gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &barrier_step_code,
                                                                 .local_size = {local_size}});

    struct trait verdict = campaigns_run(probe, campaigns, campaign_count);

    struct rig rig;
    rig_init(&rig, probe, 2 * RIG_MOST_WORKGROUPS);
    const struct workload barriers = {
        .run = run_barriers,
        .first_work = 4,
        .most_work = MINIMUM(probe->on_cpu ? 200u : 1u << 16, probe->loop_limit / 256),
        .brief = quick};
    const struct trait latency =
        verdict.status == TRAIT_HOLDS
            ? time_rounds(&rig, barriers, timed, quick ? 1 : ARRAY_LENGTH(timed), &verdict)
            : trait_skipped("the barrier was not seen to hold");
    probe_emit(probe, "barrier.grid", verdict);
    probe_emit(probe, "barrier.latency_ns", latency);
    const struct workload dispatches = {
        .run = run_dispatches, .first_work = 4, .most_work = 1024, .brief = true};
    if (step)
        probe_emit(probe, "barrier.dispatch_latency_ns",
                   time_rounds(&rig, dispatches, &step, 1, NULL));
    if (publishes)
        probe_emit(probe, "barrier.storage_barrier",
                   wgsl ? campaigns_run(probe, publishing, publishing_count)
                        : trait_only_for_wgsl());
}
