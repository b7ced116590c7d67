#include "probes/common/rig.h"

#include "probes/common/competitor.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    GRID_GROWTH = 16,
    SPIN_GROWTH = 8,
    FEWEST_SPINS = 2 * GT_CHECKPOINT,
    FEWEST_CREDIBLE_SPINS = 1024,
    MOST_SPINS = 1 << 30,
};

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
        rig->stalls_needed = gpu_host_overloaded() ? 2 : 1;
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
static uint32_t most_spins(const struct probe *probe)
{
    return MINIMUM(MOST_SPINS, probe->loop_limit / 4 * 3);
}

static uint32_t whole(double count, uint32_t most)
{
    return (uint32_t)MINIMUM(MAXIMUM(count, FEWEST_SPINS), most);
}

struct trial rig_limits(const struct rig *rig, struct budget budget)
{
    const uint32_t most = most_spins(rig->probe);

    const uint32_t patience = whole(budget.patience_ns / rig->spin_ns, most / 2);
    return (struct trial){
        .patience = patience,
        .spin_cap = whole(MAXIMUM(budget.total_ns / rig->spin_ns, 2.0 * patience), most),
        .total_cap = whole(budget.total_ns / rig->checkpoint_ns, MOST_SPINS),
        .linger = MINIMUM(patience / 4, whole(rig->linger_ns / rig->spin_ns, most)),
    };
}

static bool is_credible(const struct rig *rig, struct trial limits)
{
    return limits.patience >= FEWEST_CREDIBLE_SPINS && limits.patience < most_spins(rig->probe) / 2;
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
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = launch->kernel,
                                             .buffers = {rig->state, rig->data},
                                             .workgroups = {launch->workgroups},
                                             GPU_PUSH(push)});
    return gpu_read(gpu, rig->state, 0, TRIAL_WORDS);
}

const uint32_t *rig_record(struct rig *rig, const struct launch *launch, struct budget budget)
{
    return record(rig, launch, rig_limits(rig, budget));
}

struct outcome rig_outcome(struct rig *rig, const uint32_t *state, uint32_t workgroups)
{
    struct gpu *gpu = rig->probe->gpu;
    const struct outcome outcome = outcome_read(state, workgroups);
    if (outcome.ending != ENDED_FAILED)
        return outcome;
    if (state[GT_STATUS] == GPU_SENTINEL || (state[GT_STATUS] == 0 && outcome.finished == 0))
        gpu_fail(gpu, FAILURE_NO_TRACE, "a dispatch left no trace: no workgroup finished");
    else
        gpu_fail(gpu, FAILURE_WRONG_OUTPUT, "a kernel's record is impossible: status 0x%x, and %s",
                 state[GT_STATUS], outcome_describe(&outcome, &rig->probe->arena));
    return outcome;
}

static struct outcome run(struct rig *rig, const struct launch *launch, struct trial limits,
                          struct gpu_time *time)
{
    if (launch->competitor)
        competitor_join(launch->competitor);
    const uint32_t *state = record(rig, launch, limits);
    if (!gpu_submit(rig->probe->gpu, time))
        return (struct outcome){.ending = ENDED_FAILED};
    struct outcome outcome = rig_outcome(rig, state, launch->workgroups);
    const bool starved = rig->probe->on_cpu && time->cpu_ns < LEAST_SHARE_OF_TIME * time->ns;
    outcome.ns = starved              ? LEAST_SHARE_OF_TIME * time->ns
                 : rig->probe->on_cpu ? MINIMUM(time->ns, time->cpu_ns)
                                      : time->ns;
    outcome.budget_credible = !starved && is_credible(rig, limits);
    return outcome;
}

struct outcome rig_run(struct rig *rig, const struct launch *launch, struct budget budget)
{
    return run(rig, launch, rig_limits(rig, budget), &(struct gpu_time){0});
}

struct outcome rig_time(struct rig *rig, const struct launch *launch, struct gpu_time *time)
{
    return run(rig, launch, rig_limits(rig, rig->confirming_budget), time);
}

static bool time_spins(struct rig *rig, struct launch launch)
{
    const bool on_cpu = rig->probe->on_cpu;
    double long_enough_ns = MILLISECOND / 4, shortest_ns = INFINITY;
    const uint32_t most = most_spins(rig->probe) / 2;
    const double more_waiters = (double)launch.workgroups / MAXIMUM(rig->calibrated_workgroups, 1);
    uint32_t spins =
        rig->calibrated_kernel == launch.kernel
            ? whole(1.25 * long_enough_ns / rig->spin_ns / MAXIMUM(more_waiters, 1), most)
            : FEWEST_SPINS;
    launch.mode = MODE_BLOCKED;
    /* Other work can only make a spin look slower than it is, so the best of several counts. */
    for (int repeats = on_cpu ? 3 : 2, done = 0; done < repeats;) {
        const struct trial limits = {.patience = spins, .spin_cap = most, .total_cap = MOST_SPINS};
        const struct outcome outcome = run(rig, &launch, limits, &(struct gpu_time){0});
        if (outcome.ending != ENDED_STALLED) {
            rig->doubt = "the positive control did not fire: a wait that cannot end did not stall";
            rig->calibrated_kernel = NULL;
            return false;
        }
        /* A CPU driver can spend milliseconds on starting a workgroup, which is not spinning. */
        shortest_ns = MINIMUM(shortest_ns, outcome.ns);
        if (on_cpu)
            long_enough_ns = 3 * MAXIMUM(shortest_ns, MILLISECOND);
        if (outcome.ns < long_enough_ns && spins < most) {
            spins = whole(spins * MINIMUM(SPIN_GROWTH, 1.5 * long_enough_ns / outcome.ns), most);
            done = 0;
        } else if (done++ == 0 || outcome.ns / spins < rig->spin_ns) {
            rig->calibration_ns = outcome.ns;
            rig->spin_ns = outcome.ns / spins;
            rig->checkpoint_ns = outcome.ns / MAXIMUM(outcome.checkpoints, 1);
        }
    }
    rig->calibrated_kernel = launch.kernel;
    rig->calibrated_workgroups = launch.workgroups;
    return true;
}

static bool prove_giving_up(struct rig *rig, struct launch launch)
{
    launch.mode = MODE_ABANDONED;
    launch.workgroups = MINIMUM(launch.workgroups, RIG_FIRST_GRID);
    if ((rig_run(rig, &launch, rig->trial_budget).reasons & ~GT_FOLLOWED) == GT_CUT)
        return true;
    rig->doubt = "giving up did not reach other workgroups, so a larger grid would not be safe";
    rig->calibrated_kernel = NULL;
    return false;
}

bool rig_calibrate(struct rig *rig, const struct launch *launch)
{
    struct launch step = *launch;
    const bool on_cpu = rig->probe->on_cpu;
    if (rig->calibrated_kernel != launch->kernel) {
        /* A GPU is timed under full contention, so that no budget runs longer than meant. A CPU is
         * timed with one waiter, so that none runs shorter. */
        step.workgroups = on_cpu ? 1 : MINIMUM(launch->workgroups, RIG_FIRST_GRID);
        if (on_cpu) /* A compiler would take the core that a second workgroup needs. */
            gpu_finish_compiling(rig->probe->gpu);
        if (!time_spins(rig, step))
            return false;
        if (on_cpu)
            rig->checkpoint_ns /= gpu_host_cores();
        if (!prove_giving_up(rig, *launch))
            return false;
    }
    while (!on_cpu && rig->calibrated_workgroups != launch->workgroups) {
        /* Half of the limit is left for the waiting that a real launch adds. */
        const double room = rig->probe->submission_limit_ns / 2 / rig->calibration_ns;
        const double fitting = rig->calibrated_workgroups * MINIMUM(room, GRID_GROWTH);
        if (room < 1.25 && launch->workgroups > MAXIMUM(fitting, rig->calibrated_workgroups)) {
            rig->doubt = "the adapter is too slow to start so many workgroups in a safe time";
            return false;
        }
        step.workgroups =
            (uint32_t)MINIMUM(launch->workgroups, MAXIMUM(fitting, rig->calibrated_workgroups));
        if (!time_spins(rig, step))
            return false;
    }
    return true;
}

struct repetition {
    struct rig *rig;
    const struct launch *launch;
};

static struct outcome repeat(void *context, struct budget budget)
{
    const struct repetition *repetition = context;
    return rig_run(repetition->rig, repetition->launch, budget);
}

bool rig_wait_free_is_fast(struct rig *rig, struct launch launch)
{
    launch.mode = MODE_WAIT_FREE;
    launch.competitor = NULL;
    for (int attempt = 0; attempt < 3; attempt++) {
        const struct outcome outcome = rig_run(rig, &launch, rig->trial_budget);
        if (outcome.ending != ENDED_WELL || outcome.ns <= rig->trial_budget.total_ns / 10)
            return outcome.ending == ENDED_WELL;
    }
    return false;
}

enum finding rig_confirm(struct rig *rig, const struct launch *launch, bool crawl_counts,
                         struct outcome *suspect)
{
    const enum finding finding = confirm(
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
    const bool crawled = finding == FINDING_CONFIRMED && suspect->ending == ENDED_EXHAUSTED;
    return crawled && !rig_wait_free_is_fast(rig, *launch) ? FINDING_DOUBT : finding;
}
