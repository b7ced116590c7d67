/* Tests the progress models, and then the algorithms that rely on them. */
#include "probes/common/competitor.h"
#include "probes/progress/lookback.h"
#include "probes/progress/models.h"

#include "progress/batches.comp.h"
#include "progress/chain.comp.h"
#include "progress/handover.comp.h"
#include "progress/leader.comp.h"
#include "progress/lock.comp.h"
#include "progress/mutex.comp.h"
#include "progress/queue.comp.h"

enum { LOCAL_SIZE = 64, MANY_SUBGROUPS = 256, SPINS_PER_HANDOVER = 128 };

static struct launch oversubscribed(struct probe *probe, const struct gpu_code *code,
                                    uint32_t local_size, uint32_t variant)
{
    const uint32_t resident = rig_resident_workgroups(probe, local_size);
    return (struct launch){
        .kernel = rig_kernel(probe, code, local_size, NULL),
        .workgroups = CLAMP(resident + resident / 2, 256, RIG_MOST_WORKGROUPS),
        .variant = variant,
    };
}

static struct campaign plan_chain(struct probe *probe, uint32_t variant, const char *whom)
{
    struct campaign campaign = {
        .what = TEXT(probe, "each workgroup waits for %s", whom),
        .launch = oversubscribed(probe, &progress_chain_code, LOCAL_SIZE, variant),
        .words_per_workgroup = 1,
    };
    if (variant == CHAIN_HIGHER_ID)
        campaign.launch.workgroups = RIG_MOST_WORKGROUPS;
    return campaign;
}

static struct campaign plan_mutex(struct probe *probe, uint32_t local_size,
                                  struct competitor *competitor)
{
    return (struct campaign){
        .what =
            TEXT(probe, "a compare-and-swap lock among workgroups of local size %u", local_size),
        .launch = oversubscribed(probe, &progress_mutex_code, local_size, 0),
        .most_rounds = probe->on_cpu ? 4096 : 512,
        .spins_per_round = SPINS_PER_HANDOVER,
        .fences_in_branch = !probe->features->wgsl,
        .crawl_counts = true,
        .competitor = competitor,
    };
}

static struct campaign plan_queue(struct probe *probe, struct competitor *competitor)
{
    return (struct campaign){
        .what = "discovered workgroups on a queue of tasks",
        .launch = oversubscribed(probe, &progress_queue_code, LOCAL_SIZE, 0),
        .words_per_workgroup = QUEUE_TASKS_PER_WORKGROUP * QUEUE_TASK_WORDS,
        .fences_in_branch = !probe->features->wgsl,
        .crawl_counts = true,
        .competitor = competitor,
    };
}

static struct campaign plan_tree(struct probe *probe, const struct gpu_code *code, const char *how,
                                 struct competitor *competitor)
{
    return (struct campaign){
        .what = TEXT(probe, "a work queue without discovery, where %s", how),
        .launch = oversubscribed(probe, code, TREE_BATCH * TREE_FAN_OUT, 0),
        .words_per_workgroup = TREE_TASKS_PER_WORKGROUP * TREE_TASK_WORDS,
        .stalls_by_chance = true,
        .crawl_counts = true,
        .competitor = competitor,
    };
}

/* The kernel is null where the adapter has no two such contenders. */
static struct campaign plan_lock(struct probe *probe, uint32_t variant,
                                 struct competitor *competitor)
{
    const uint32_t width = probe->limits->subgroup_size;
    const uint32_t local_size =
        probe_local_size(probe, variant == LOCK_LANES ? width : MANY_SUBGROUPS);
    if (!(probe->features->subgroup_classes & GPU_SUBGROUP_BASIC) ||
        local_size <= (variant == LOCK_LANES ? 1 : width))
        return (struct campaign){0};
    return (struct campaign){
        .what = variant == LOCK_LANES ? "a spin lock and turns among the lanes of a subgroup"
                                      : "a spin lock and turns among the subgroups of a workgroup",
        .launch = oversubscribed(probe, &progress_lock_code, local_size, variant),
        .words_per_workgroup = LOCK_WORDS,
        .within_subgroup = variant == LOCK_LANES,
        .fences_in_branch = !probe->features->wgsl,
        .competitor = competitor,
    };
}

/* A violation needs no second opinion. */
static struct trait cross_check(struct probe *probe, struct trait verdict,
                                struct campaign *directed)
{
    return verdict.status == TRAIT_VIOLATED
               ? verdict
               : trait_combined(verdict, campaigns_run(probe, directed, 1));
}

/* A model cannot be better than a weaker one, all of whose promises it makes too. */
static struct trait at_best(struct trait own, struct trait weaker)
{
    weaker.trials = 0;
    return trait_combined(own, weaker);
}

static const char *const model_traits[LITMUS_MODEL_COUNT] = {
    [LITMUS_WEAK_OBE] = "progress.obe",         [LITMUS_WEAK_HSA] = "progress.hsa",
    [LITMUS_WEAK_HSA_OBE] = "progress.hsa_obe", [LITMUS_WEAK_LOBE] = "progress.lobe",
    [LITMUS_WEAK_FAIR] = "progress.fair",
};

/* The verdict on a model that is stronger than these two rests on those of all weaker ones. */
static unsigned wanted_models(const struct probe *probe)
{
    unsigned wanted = 0, all = 0;
    FOR_EACH_WEAK_MODEL (model) {
        all |= LITMUS_BIT(model);
        wanted |= probe_wants(probe, model_traits[model]) ? LITMUS_BIT(model) : 0;
    }
    return wanted & ~(LITMUS_BIT(LITMUS_WEAK_OBE) | LITMUS_BIT(LITMUS_WEAK_HSA)) ? all : wanted;
}

static void test_models(struct probe *probe, unsigned models, struct engine *engines,
                        struct campaign *chains)
{
    struct trait verdicts[LITMUS_MODEL_COUNT] = {0};
    models_test(engines, models, verdicts);
    struct trait obe = {0}, hsa = {0};
    if (models & LITMUS_BIT(LITMUS_WEAK_OBE)) {
        obe = cross_check(probe, verdicts[LITMUS_WEAK_OBE], &chains[CHAIN_STARTED]);
        probe_emit(probe, "progress.obe", obe);
    }
    if (models & LITMUS_BIT(LITMUS_WEAK_HSA)) {
        hsa = cross_check(probe, verdicts[LITMUS_WEAK_HSA], &chains[CHAIN_LOWER_ID]);
        probe_emit(probe, "progress.hsa", hsa);
    }
    if (!(models & LITMUS_BIT(LITMUS_WEAK_FAIR)))
        return;
    const struct trait both = at_best(at_best(verdicts[LITMUS_WEAK_HSA_OBE], hsa), obe);
    probe_emit(probe, "progress.hsa_obe", both);
    const struct trait lobe = at_best(verdicts[LITMUS_WEAK_LOBE], both);
    probe_emit(probe, "progress.lobe", lobe);
    probe_emit(
        probe, "progress.fair",
        cross_check(probe, at_best(verdicts[LITMUS_WEAK_FAIR], lobe), &chains[CHAIN_HIGHER_ID]));
}

static void run_planned(struct probe *probe, const char *name, struct campaign *campaigns,
                        size_t count)
{
    if (probe_wants(probe, name))
        probe_emit(probe, name, campaigns_run(probe, campaigns, count));
}

static void run_lock(struct probe *probe, const char *name, struct campaign *campaign)
{
    if (campaign->launch.kernel)
        run_planned(probe, name, campaign, 1);
    else if (probe_wants(probe, name))
        probe_emit(probe, name,
                   trait_unsupported("a workgroup here cannot hold two such contenders"));
}

/* Those that are not wanted stay zeroed. */
struct plans {
    struct campaign mutexes[2], queue, leader, batches, by_ticket, packed, by_id[3], handover,
        subgroups, lanes;
};

/* Planning starts a kernel compiling, so only what is wanted is planned. */
static void plan_algorithms(struct probe *probe, struct plans *plans)
{
    struct competitor *competitor = competitor_create(probe, rig_resident_workgroups(probe, 256));
    if (probe_wants(probe, "progress.mutex")) {
        plans->mutexes[0] = plan_mutex(probe, rig_narrow_local_size(probe), competitor);
        plans->mutexes[1] = plan_mutex(probe, LOCAL_SIZE, competitor);
    }
    if (probe_wants(probe, "progress.work_queue"))
        plans->queue = plan_queue(probe, competitor);
    if (probe_wants(probe, "progress.queue_leader"))
        plans->leader =
            plan_tree(probe, &progress_leader_code, "one invocation spins on a slot", competitor);
    if (probe_wants(probe, "progress.queue_batched"))
        plans->batches = plan_tree(probe, &progress_batches_code,
                                   "a workgroup polls its slots between barriers", competitor);
    /* In WGSL the packed form takes the fenced one's place, and need not run twice. */
    const bool packed = probe_wants(probe, "progress.lookback_packed");
    if (probe_wants(probe, "progress.lookback_by_ticket") ||
        probe_wants(probe, "progress.lookback_by_ticket_ns") || (packed && probe->features->wgsl))
        plans->by_ticket = lookback_plan(probe, LOOKBACK_BY_TICKET, LOOKBACK_FENCED, competitor);
    if (packed && !probe->features->wgsl)
        plans->packed = lookback_plan(probe, LOOKBACK_BY_TICKET, LOOKBACK_PACKED, competitor);
    if (probe_wants(probe, "progress.lookback_by_id") ||
        probe_wants(probe, "progress.lookback_by_id_ns")) {
        /* The form that stalls most surely is first, and the one that is timed second. */
        plans->by_id[0] = lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_ALONE, competitor);
        plans->by_id[1] = lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_FENCED, competitor);
        plans->by_id[2] = lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_PACKED, competitor);
    }
    if (probe_wants(probe, "progress.obe_across_barrier"))
        plans->handover = (struct campaign){
            .what = "each workgroup waits for the one that started before, then passes a barrier()",
            .launch = oversubscribed(probe, &progress_handover_code, LOCAL_SIZE, 0),
            .words_per_workgroup = 1,
            .stalls_by_chance = true,
        };
    if (probe_wants(probe, "progress.subgroups_independent"))
        plans->subgroups = plan_lock(probe, LOCK_SUBGROUPS, competitor);
    if (probe_wants(probe, "progress.lanes_independent"))
        plans->lanes = plan_lock(probe, LOCK_LANES, competitor);
}

static void test_scans(struct probe *probe, struct plans *plans)
{
    const bool wgsl = probe->features->wgsl;
    if (plans->by_ticket.launch.kernel) {
        struct trait scan = campaigns_run(probe, &plans->by_ticket, 1);
        const struct trait time = lookback_time(&plans->by_ticket, &scan);
        probe_emit(probe, "progress.lookback_by_ticket", scan);
        probe_emit(probe, "progress.lookback_by_ticket_ns", time);
        if (wgsl)
            probe_emit(probe, "progress.lookback_packed", scan);
    }
    if (!wgsl)
        run_planned(probe, "progress.lookback_packed", &plans->packed, 1);
    if (plans->by_id->launch.kernel) {
        struct trait scan = campaigns_run(probe, plans->by_id, ARRAY_LENGTH(plans->by_id) - wgsl);
        const struct trait time = lookback_time(&plans->by_id[1], &scan);
        probe_emit(probe, "progress.lookback_by_id", scan);
        probe_emit(probe, "progress.lookback_by_id_ns", time);
    }
}

void progress_probe(struct probe *probe)
{
    const unsigned models = wanted_models(probe);
    struct engine engines[MODEL_ENGINES];
    struct campaign chains[3];
    if (models) {
        models_init(engines, probe);
        chains[CHAIN_LOWER_ID] = plan_chain(probe, CHAIN_LOWER_ID, "the next lower ID");
        chains[CHAIN_HIGHER_ID] = plan_chain(probe, CHAIN_HIGHER_ID, "the next higher ID");
        chains[CHAIN_STARTED] =
            plan_chain(probe, CHAIN_STARTED, "those that started just before and after");
    }
    struct plans plans = {0};
    plan_algorithms(probe, &plans);

    if (models)
        test_models(probe, models, engines, chains);
    run_planned(probe, "progress.mutex", plans.mutexes, ARRAY_LENGTH(plans.mutexes));
    run_planned(probe, "progress.work_queue", &plans.queue, 1);
    run_planned(probe, "progress.queue_leader", &plans.leader, 1);
    run_planned(probe, "progress.queue_batched", &plans.batches, 1);
    test_scans(probe, &plans);
    run_planned(probe, "progress.obe_across_barrier", &plans.handover, 1);
    run_lock(probe, "progress.subgroups_independent", &plans.subgroups);
    run_lock(probe, "progress.lanes_independent", &plans.lanes);
}
