#include "probes/common/rig.h"

#include "probes/common/competitor.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { FEWEST_CREDIBLE_SPINS = 1024 };

/* A GPU starts its workgroups within microseconds, and a CPU wakes a thread when it can. */
#define GPU_LINGER_NS (MILLISECOND / 2)

/* Time in which a CPU driver was kept from running is not time spent waiting. But this share always
 * counts, or a driver that is granted a hundredth of a core would be set to spin for minutes.
 * A stall in which it had less proves nothing. */
#define LEAST_SHARE_OF_TIME (1.0 / 8)

static const struct budget gpu_trial_budget = {5 * MILLISECOND, 20 * MILLISECOND};
static const struct budget gpu_confirming_budget = {15 * MILLISECOND, 40 * MILLISECOND};

void rig_init(struct rig *rig, struct probe *probe, size_t data_words)
{
    *rig = (struct rig){
        .probe = probe,
        .state = gpu_buffer(probe->gpu, GT_STATE_WORDS),
        .data = gpu_buffer(probe->gpu, MAXIMUM(data_words, 1)),
        .trial_budget = gpu_trial_budget,
        .confirming_budget = gpu_confirming_budget,
        .stalls_needed = 2,
    };
    /* A thread can be kept from its core for tens of milliseconds while its partner spins. */
    if (probe->on_cpu) {
        rig->trial_budget = (struct budget){60 * MILLISECOND, 300 * MILLISECOND};
        rig->confirming_budget = (struct budget){200 * MILLISECOND, 1000 * MILLISECOND};
        rig->stalls_needed = host_overloaded() ? 2 : 1;
    }
    rig_linger_fully(rig);
}

void rig_linger_briefly(struct rig *rig)
{
    rig->linger_ns = rig->probe->on_cpu ? 2 * MILLISECOND : GPU_LINGER_NS;
}

void rig_linger_fully(struct rig *rig)
{
    rig->linger_ns = rig->probe->on_cpu ? 15 * MILLISECOND : GPU_LINGER_NS;
}

void rig_wait_within_subgroup(struct rig *rig)
{
    if (!rig->probe->on_cpu)
        return;
    rig->trial_budget = gpu_trial_budget;
    rig->confirming_budget = gpu_confirming_budget;
}

struct gpu_kernel *rig_kernel(struct probe *probe, const struct gpu_code *code, uint32_t local_size,
                              const uint32_t constants[2])
{
    struct gpu_kernel_params params = {
        .code = code, .local_size = {local_size}, .constants = {probe_loops_are_capped(probe)}};
    if (constants)
        memcpy(params.constants + 1, constants, 2 * sizeof *constants);
    return gpu_kernel(probe->gpu, &params);
}

uint32_t rig_narrow_local_size(const struct probe *probe)
{
    /* A driver that needs a cap may run the unused lanes of a vector through a wait to its end. */
    return probe_loops_are_capped(probe) ? MAXIMUM(probe->limits->subgroup_size, 1) : 1;
}

uint32_t rig_resident_workgroups(const struct probe *probe, uint32_t local_size)
{
    const struct trait *occupancy = probe_earlier(probe, "occupancy.workgroups");
    double resident = 0;
    /* The series begins with the local sizes in rising order, without shared memory. */
    for (size_t i = 0; occupancy && i < occupancy->series.count; i++) {
        const struct series_point *point = &occupancy->series.points[i];
        if (point->at[1] == 0 && (resident == 0 || point->at[0] <= local_size))
            resident = point->value;
    }
    return (uint32_t)CLAMP(resident, 1, RIG_MOST_WORKGROUPS);
}

/* A loop cap is shared with the kernel's other loops. */
uint32_t rig_most_spins(const struct rig *rig)
{
    return MINIMUM(RIG_MOST_SPINS, rig->probe->loop_limit / 4 * 3);
}

uint32_t rig_spins(double count, uint32_t most)
{
    return (uint32_t)CLAMP(count, RIG_FEWEST_SPINS, most);
}

struct trial rig_limits(const struct rig *rig, struct budget budget)
{
    const uint32_t most = rig_most_spins(rig);
    const uint32_t patience = rig_spins(budget.patience_ns / rig->spin_ns, most / 2);
    return (struct trial){
        .patience = patience,
        .spin_cap = rig_spins(MAXIMUM(budget.total_ns / rig->spin_ns, 2.0 * patience), most),
        .total_cap = rig_spins(budget.total_ns / rig->checkpoint_ns, RIG_MOST_SPINS),
        .linger = MINIMUM(patience / 4, rig_spins(rig->linger_ns / rig->spin_ns, most)),
    };
}

static bool is_credible(const struct rig *rig, struct trial limits)
{
    return limits.patience >= FEWEST_CREDIBLE_SPINS && limits.patience < rig_most_spins(rig) / 2;
}

bool rig_can_confirm(const struct rig *rig)
{
    return is_credible(rig, rig_limits(rig, rig->confirming_budget));
}

static const uint32_t *record(struct rig *rig, const struct launch *launch, struct trial limits)
{
    struct gpu *gpu = rig->probe->gpu;
    struct {
        struct trial trial;
        unsigned char extra[GPU_MAX_PUSH_BYTES - sizeof(struct trial)];
    } push = {.trial = limits};
    push.trial.mode = launch->mode;
    push.trial.seed = launch->seed;
    push.trial.rounds = launch->rounds;
    push.trial.variant = launch->variant;
    assert(launch->extra_bytes <= sizeof push.extra);
    if (launch->extra)
        memcpy(push.extra, launch->extra, launch->extra_bytes);

    const size_t first = launch->continues ? GT_PROGRESS : 0;
    gpu_fill(gpu, rig->state, first, (launch->grid_barrier ? GT_STATE_WORDS : TRIAL_WORDS) - first,
             0);
    if (launch->data_words)
        gpu_fill(gpu, rig->data, 0, launch->data_words, 0);
    if (launch->data_words && rig->plain)
        gpu_fill(gpu, rig->plain, 0, launch->data_words / 2, 0);
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = launch->kernel,
                                             .buffers = {rig->state, rig->data, rig->plain},
                                             .workgroups = {launch->workgroups},
                                             GPU_PUSH(push)});
    return gpu_read(gpu, rig->state, 0, TRIAL_WORDS);
}

const uint32_t *rig_record(struct rig *rig, const struct launch *launch, struct budget budget)
{
    return record(rig, launch, rig_limits(rig, budget));
}

struct observation rig_observation(struct rig *rig, const uint32_t *state, uint32_t workgroups)
{
    struct gpu *gpu = rig->probe->gpu;
    const struct observation observation = observation_read(state, workgroups);
    if (observation.ending != ENDED_FAILED)
        return observation;
    if (state[GT_STATUS] == GPU_SENTINEL || (state[GT_STATUS] == 0 && observation.finished == 0))
        gpu_fail(gpu, FAILURE_NO_TRACE, "a dispatch left no trace: no workgroup finished");
    else
        gpu_fail(gpu, FAILURE_WRONG_OUTPUT, "a kernel's record is impossible: status 0x%x, and %s",
                 state[GT_STATUS], observation_describe(&observation, &rig->probe->arena));
    return observation;
}

static struct observation run(struct rig *rig, const struct launch *launch, struct trial limits,
                              struct gpu_time *time)
{
    if (launch->competitor)
        competitor_join(launch->competitor);
    const uint32_t *state = record(rig, launch, limits);
    if (!gpu_submit(rig->probe->gpu, time))
        return (struct observation){.ending = ENDED_FAILED};
    struct observation observation = rig_observation(rig, state, launch->workgroups);
    const bool starved = rig->probe->on_cpu && time->cpu_ns < LEAST_SHARE_OF_TIME * time->ns;
    observation.ns = starved              ? LEAST_SHARE_OF_TIME * time->ns
                     : rig->probe->on_cpu ? MINIMUM(time->ns, time->cpu_ns)
                                          : time->ns;
    observation.resolution_ns = time->resolution_ns;
    observation.budget_credible = !starved && is_credible(rig, limits);
    return observation;
}

struct observation rig_run_limited(struct rig *rig, const struct launch *launch,
                                   struct trial limits)
{
    return run(rig, launch, limits, &(struct gpu_time){0});
}

struct observation rig_run(struct rig *rig, const struct launch *launch, struct budget budget)
{
    return rig_run_limited(rig, launch, rig_limits(rig, budget));
}

struct observation rig_time(struct rig *rig, const struct launch *launch, struct gpu_time *time)
{
    return run(rig, launch, rig_limits(rig, rig->confirming_budget), time);
}

struct repetition {
    struct rig *rig;
    const struct launch *launch;
};

static struct observation repeat(void *context, struct budget budget)
{
    const struct repetition *repetition = context;
    return rig_run(repetition->rig, repetition->launch, budget);
}

bool rig_wait_free_is_fast(struct rig *rig, struct launch launch)
{
    launch.mode = MODE_WAIT_FREE;
    launch.competitor = NULL;
    for (int attempt = 0; attempt < 3; attempt++) {
        const struct observation observation = rig_run(rig, &launch, rig->trial_budget);
        if (observation.ending != ENDED_WELL || observation.ns <= rig->trial_budget.total_ns / 10)
            return observation.ending == ENDED_WELL;
    }
    return false;
}

enum retrial rig_confirm(struct rig *rig, const struct launch *launch, bool crawl_counts,
                         struct observation *suspect)
{
    const enum retrial retrial = confirm(
        &(struct confirmation){
            .budget = rig->confirming_budget,
            .stalls_needed = rig->stalls_needed,
            /* A busy host can make any CPU driver crawl. */
            .crawl_counts = crawl_counts && !rig->probe->on_cpu,
            .host_can_stall = rig->probe->on_cpu,
            .repeat = repeat,
            .context = &(struct repetition){rig, launch},
        },
        suspect);
    const bool crawled = retrial == RETRIAL_CONFIRMED && suspect->ending == ENDED_EXHAUSTED;
    return crawled && !rig_wait_free_is_fast(rig, *launch) ? RETRIAL_DOUBT : retrial;
}
