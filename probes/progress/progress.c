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

static struct trait run_lock(struct probe *probe, struct campaign *campaign)
{
    return campaign->launch.kernel
               ? campaigns_run(probe, campaign, 1)
               : trait_unsupported("a workgroup here cannot hold two such contenders");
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

static void test_models(struct probe *probe, struct engine *engines, struct campaign *chains)
{
    struct trait verdicts[LITMUS_MODEL_COUNT] = {0};
    models_test(engines, verdicts);
    const struct trait obe = cross_check(probe, verdicts[LITMUS_WEAK_OBE], &chains[CHAIN_STARTED]);
    probe_emit(probe, "progress.obe", obe);
    const struct trait hsa = cross_check(probe, verdicts[LITMUS_WEAK_HSA], &chains[CHAIN_LOWER_ID]);
    probe_emit(probe, "progress.hsa", hsa);
    const struct trait both = at_best(at_best(verdicts[LITMUS_WEAK_HSA_OBE], hsa), obe);
    probe_emit(probe, "progress.hsa_obe", both);
    const struct trait lobe = at_best(verdicts[LITMUS_WEAK_LOBE], both);
    probe_emit(probe, "progress.lobe", lobe);
    probe_emit(
        probe, "progress.fair",
        cross_check(probe, at_best(verdicts[LITMUS_WEAK_FAIR], lobe), &chains[CHAIN_HIGHER_ID]));
}

void progress_probe(struct probe *probe)
{
    /* Planning starts every kernel compiling. */
    struct engine engines[MODEL_ENGINES];
    models_init(engines, probe);
    struct campaign chains[] = {
        [CHAIN_LOWER_ID] = plan_chain(probe, CHAIN_LOWER_ID, "the next lower ID"),
        [CHAIN_HIGHER_ID] = plan_chain(probe, CHAIN_HIGHER_ID, "the next higher ID"),
        [CHAIN_STARTED] =
            plan_chain(probe, CHAIN_STARTED, "those that started just before and after"),
    };
    struct competitor *competitor = competitor_create(probe, rig_resident_workgroups(probe, 256));
    struct campaign mutexes[] = {plan_mutex(probe, rig_narrow_local_size(probe), competitor),
                                 plan_mutex(probe, LOCAL_SIZE, competitor)};
    struct campaign queue = plan_queue(probe, competitor);
    struct campaign leader =
        plan_tree(probe, &progress_leader_code, "one invocation spins on a slot", competitor);
    struct campaign batches = plan_tree(probe, &progress_batches_code,
                                        "a workgroup polls its slots between barriers", competitor);
    struct campaign by_ticket =
        lookback_plan(probe, LOOKBACK_BY_TICKET, LOOKBACK_FENCED, competitor);
    struct campaign packed = lookback_plan(probe, LOOKBACK_BY_TICKET, LOOKBACK_PACKED, competitor);
    /* The form that stalls most surely is first, and the one that is timed second. */
    struct campaign by_id[] = {lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_ALONE, competitor),
                               lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_FENCED, competitor),
                               lookback_plan(probe, LOOKBACK_BY_ID, LOOKBACK_PACKED, competitor)};
    struct campaign handover = {
        .what = "each workgroup waits for the one that started before, then passes a barrier()",
        .launch = oversubscribed(probe, &progress_handover_code, LOCAL_SIZE, 0),
        .words_per_workgroup = 1,
        .stalls_by_chance = true,
    };
    struct campaign subgroups = plan_lock(probe, LOCK_SUBGROUPS, competitor);
    struct campaign lanes = plan_lock(probe, LOCK_LANES, competitor);

    test_models(probe, engines, chains);
    probe_emit(probe, "progress.mutex", campaigns_run(probe, mutexes, ARRAY_LENGTH(mutexes)));
    probe_emit(probe, "progress.work_queue", campaigns_run(probe, &queue, 1));
    probe_emit(probe, "progress.queue_leader", campaigns_run(probe, &leader, 1));
    probe_emit(probe, "progress.queue_batched", campaigns_run(probe, &batches, 1));

    struct trait scan = campaigns_run(probe, &by_ticket, 1),
                 time = lookback_time(&by_ticket, &scan);
    probe_emit(probe, "progress.lookback_by_ticket", scan);
    probe_emit(probe, "progress.lookback_by_ticket_ns", time);
    /* In WGSL the packed form has taken the fenced one's place, and need not run twice. */
    const bool wgsl = probe->features->wgsl;
    probe_emit(probe, "progress.lookback_packed", wgsl ? scan : campaigns_run(probe, &packed, 1));
    scan = campaigns_run(probe, by_id, ARRAY_LENGTH(by_id) - wgsl);
    time = lookback_time(&by_id[1], &scan);
    probe_emit(probe, "progress.lookback_by_id", scan);
    probe_emit(probe, "progress.lookback_by_id_ns", time);

    probe_emit(probe, "progress.obe_across_barrier", campaigns_run(probe, &handover, 1));
    probe_emit(probe, "progress.subgroups_independent", run_lock(probe, &subgroups));
    probe_emit(probe, "progress.lanes_independent", run_lock(probe, &lanes));
}
