#include "probes/progress/suite.h"

#include "probes/progress/engine.h"

/* Half of a suite may stall in every iteration, so both budgets are shorter than a probe's. */
enum { SCREENING_DIVISOR = 50, CONFIRMING_DIVISOR = 2 };

enum { MOST_CONFIRMATIONS = 3 };

/* Most stalls tell nothing new: they violate no model, or only weak fairness, which nearly every
 * GPU violates on hundreds of tests. Once that has been confirmed in full so many times, those
 * stalls get a briefer confirmation. A stall against any other model always gets the full one. */
enum { FULL_FAIRNESS_CONFIRMATIONS = 8, BRIEF_DIVISOR = 4 };

struct confirmer {
    struct budget full, brief;
    unsigned fairness_violations;
};

struct earlier {
    struct arena arena;
    struct probe_params params;
    struct trait *traits;
};

static void keep_trait(void *context, const struct trait *trait)
{
    struct earlier *earlier = context;
    const size_t count = earlier->params.earlier_count++;
    earlier->traits = arena_grow(&earlier->arena, earlier->traits, count, sizeof *trait);
    earlier->traits[count] = trait_copy(trait, &earlier->arena);
    earlier->params.earlier = earlier->traits;
}

static struct budget divided(struct budget budget, double divisor)
{
    return (struct budget){budget.patience_ns / divisor, budget.total_ns / divisor};
}

static bool confirm_stall(struct rig *rig, struct confirmer *confirmer, unsigned at_stake,
                          const struct launch *launch, struct observation *suspect)
{
    const bool is_news = at_stake & ~LITMUS_BIT(LITMUS_WEAK_FAIR) ||
                         confirmer->fairness_violations < FULL_FAIRNESS_CONFIRMATIONS;
    rig->confirming_budget = is_news ? confirmer->full : confirmer->brief;
    const bool confirmed = rig_confirm(rig, launch, true, suspect) == RETRIAL_CONFIRMED;
    confirmer->fairness_violations += confirmed && at_stake;
    return confirmed;
}

/* Screens the iterations of one test under each mapping, until a stall is confirmed there. Most
 * stalls come at once, so the first iteration has a submission to itself. */
static bool run_test(struct engine *engine, struct confirmer *confirmer,
                     const struct litmus_plan *plan, const struct litmus_program *program,
                     struct litmus_result *result)
{
    struct litmus_test test = {.program = *program};
    if (!litmus_classify(&test, &(struct error){0}))
        test.verdicts = ~0U;
    struct engine_launch launches[ENGINE_MOST_BATCH];
    struct observation observations[ENGINE_MOST_BATCH];
    const struct budget screening = divided(engine->rig.trial_budget, SCREENING_DIVISOR);
    for (uint32_t next = 0, end = plan->iterations * MAPPING_COUNT; next < end;) {
        size_t count = 0;
        const uint32_t batch_end = next < MAPPING_COUNT ? MAPPING_COUNT : end;
        for (; next < batch_end && count < engine->batch; next++)
            if ((plan->mappings & ~result->confirmed) >> next % MAPPING_COUNT & 1)
                engine_prepare(engine, &launches[count++], program, next % MAPPING_COUNT);
        if (count && !engine_run(engine, launches, count, screening, false, observations))
            return false;
        for (size_t i = 0; i < count; i++) {
            const uint32_t mapping = launches[i].launch.variant;
            if (observations[i].ending != ENDED_WELL &&
                result->stalls[mapping]++ < MOST_CONFIRMATIONS &&
                !(result->confirmed >> mapping & 1) &&
                confirm_stall(&engine->rig, confirmer,
                              litmus_models_at_stake(test.verdicts, mapping), &launches[i].launch,
                              &observations[i]))
                result->confirmed |= 1u << mapping;
        }
    }
    result->workgroups = engine->workgroups;
    result->longest_submission_ns = gpu_longest_submission_ns(engine->rig.probe->gpu);
    return !gpu_failure(engine->rig.probe->gpu);
}

const char suite_lacks_occupancy[] = "the occupancy could not be measured";
const char suite_too_slow[] = "the adapter is too slow to confirm a stall in a safe time";

static const char *run_tests(struct probe *probe, const struct suite_params *params)
{
    const struct litmus_plan *plan = &params->plan;
    const bool lanes = plan->mappings == 1u << MAPPING_LANES;
    if (probe_loops_are_capped(probe))
        return "the driver cuts loops short, so no stall could be confirmed";
    if (!plan->workgroups && probe_earlier(probe, "occupancy.workgroups")->status != TRAIT_MEASURED)
        return suite_lacks_occupancy;
    struct engine engine;
    engine_init(&engine, probe, plan->workgroups, !plan->separate, lanes);
    if (lanes)
        rig_wait_within_subgroup(&engine.rig);
    if (lanes || !probe->on_cpu) {
        engine.rig.stalls_needed = 1;
        engine.rig.confirming_budget = divided(engine.rig.confirming_budget, CONFIRMING_DIVISOR);
    }
    if (!engine_calibrate(&engine))
        return engine.rig.doubt;
    if (!rig_can_confirm(&engine.rig))
        return suite_too_slow;
    struct confirmer confirmer = {.full = engine.rig.confirming_budget};
    engine.rig.confirming_budget = divided(confirmer.full, BRIEF_DIVISOR);
    const bool may_be_brief = !probe->on_cpu && rig_can_confirm(&engine.rig);
    confirmer.brief = may_be_brief ? engine.rig.confirming_budget : confirmer.full;
    for (size_t i = 0; i < params->count; i++) {
        struct litmus_result result = {0};
        if (!run_test(&engine, &confirmer, plan, &params->programs[i], &result))
            break;
        params->on_result(&result);
    }
    return NULL;
}

enum failure suite_run(const struct suite_params *params, const char **doubt)
{
    struct earlier earlier = {.params = {.gpu = params->gpu,
                                         .level = LEVEL_QUICK,
                                         .seed = params->plan.seed,
                                         .emit = keep_trait,
                                         .context = &earlier}};
    const struct family *const needed[] = {&loop_family, &timing_family, &occupancy_family};
    enum failure failure = FAILURE_NONE;
    for (size_t i = 0; i < ARRAY_LENGTH(needed) && !failure; i++)
        failure = probe_run(needed[i], &earlier.params);
    if (!failure) {
        struct probe probe;
        probe_init(&probe, NULL, &earlier.params);
        *doubt = run_tests(&probe, params);
        failure = gpu_failure(probe.gpu);
        probe_finish(&probe);
    }
    arena_finish(&earlier.arena);
    return failure;
}
