#include "probes/progress/models.h"

#include "base/alloc.h"
#include "litmus/generator.h"
#include "probes/common/campaign.h"

#include <stdlib.h>

/* An unconfirmed stall is slow to look into, and a model is inconclusive after the first. */
enum { MOST_DOUBTS = 3 };
#define THOROUGH_NS (10000 * MILLISECOND)

struct search {
    struct probe *probe;
    struct litmus_suite suite;
    unsigned wanted; /* a set of models */
    struct trait *verdicts;
    uint64_t trials[LITMUS_MODEL_COUNT];
    unsigned doubts[LITMUS_MODEL_COUNT];
    size_t witnesses[LITMUS_MODEL_COUNT]; /* of violated models, by place in the suite */
    bool control_fired;
    double deadline_ns; /* zero for none */
};

struct choice {
    size_t test;
    uint32_t mapping;
};

void models_init(struct engine engines[MODEL_ENGINES], struct probe *probe)
{
    for (int i = 0; i < MODEL_ENGINES; i++)
        engine_init(&engines[i], probe, 0, i == 0, false);
}

/* The models for which this choice could still give a violation, or a smaller witness. */
static unsigned worth_testing(const struct search *search, struct choice choice)
{
    unsigned models =
        litmus_models_at_stake(search->suite.tests[choice.test].verdicts, choice.mapping);
    /* Until then the others are tested too, since a stall in one of them is the control. */
    if (search->control_fired)
        models &= search->wanted;
    FOR_EACH_WEAK_MODEL (model) {
        const bool violated = search->verdicts[model].status == TRAIT_VIOLATED;
        if (violated ? search->witnesses[model] <= choice.test
                     : search->doubts[model] >= MOST_DOUBTS)
            models &= ~LITMUS_BIT(model);
    }
    return models;
}

static void look_into(struct search *search, struct engine *engine, struct choice choice,
                      const struct launch *launch, struct observation observation)
{
    const unsigned models = worth_testing(search, choice);
    /* A stall that serves only as the control gives no verdict, so one long repeat is enough. */
    struct rig rig = engine->rig;
    if (!(models & search->wanted))
        rig.stalls_needed = 1;
    const enum retrial retrial = rig_confirm(&rig, launch, true, &observation);
    /* Under a loop cap, no stall can be confirmed and none leads to a yes. */
    search->control_fired |=
        retrial == RETRIAL_CONFIRMED ||
        (observation.ending == ENDED_STALLED && probe_loops_are_capped(search->probe));
    if (retrial == RETRIAL_SLOW)
        return;
    char program[LITMUS_TEXT_SIZE];
    litmus_render(&search->suite.tests[choice.test].program, "\n", program);
    const char *what =
        TEXT(search->probe, "%s\nunder the %s mapping, in %s workgroups", program,
             litmus_mapping_names[choice.mapping], engine->mergeable ? "mergeable" : "separate");
    FOR_EACH_WEAK_MODEL (model) {
        const bool violated = search->verdicts[model].status == TRAIT_VIOLATED;
        if (!(models & LITMUS_BIT(model)) || (violated && retrial != RETRIAL_CONFIRMED))
            continue;
        search->verdicts[model] = trait_of_retrial(search->probe, retrial, &observation, what, 0);
        search->doubts[model] += retrial == RETRIAL_DOUBT;
        search->witnesses[model] = choice.test;
    }
}

/* Runs the suite once, smallest test first, under every mapping of workgroups. */
static bool run_pass(struct search *search, struct engine *engine)
{
    struct engine_launch launches[ENGINE_MOST_BATCH];
    struct observation observations[ENGINE_MOST_BATCH];
    struct choice choices[ENGINE_MOST_BATCH];
    const size_t mappings = MAPPING_RANDOM + 1, end = search->suite.count * mappings;
    for (size_t next = 0; next < end;) {
        size_t count = 0;
        for (; next < end && count < engine->batch; next++) {
            const struct choice choice = {next / mappings, (uint32_t)(next % mappings)};
            if (!worth_testing(search, choice))
                continue;
            engine_prepare(engine, &launches[count], &search->suite.tests[choice.test].program,
                           choice.mapping);
            choices[count++] = choice;
        }
        if (count &&
            !engine_run(engine, launches, count, engine->rig.trial_budget, true, observations))
            return false;
        for (size_t i = 0; i < count; i++) {
            const unsigned models = worth_testing(search, choices[i]);
            FOR_EACH_WEAK_MODEL (model)
                search->trials[model] += models >> model & 1;
            if (observations[i].ending != ENDED_WELL) {
                look_into(search, engine, choices[i], &launches[i].launch, observations[i]);
                next = choices[i].test * mappings + choices[i].mapping + 1;
                break;
            }
        }
        if (search->deadline_ns > 0 && host_clock_ns() > search->deadline_ns)
            break;
    }
    return !gpu_failure(search->probe->gpu);
}

/* Null if all went well, and otherwise why no model can be said to hold. */
static const char *run_passes(struct search *search, struct engine *engines)
{
    const bool thorough = search->probe->level == LEVEL_THOROUGH;
    for (int i = 0; i < MODEL_ENGINES; i++) {
        if (!engine_calibrate(&engines[i]))
            return engines[i].rig.doubt ? engines[i].rig.doubt : "";
        search->deadline_ns = thorough ? host_clock_ns() + THOROUGH_NS / MODEL_ENGINES : 0;
        while (run_pass(search, &engines[i]) && host_clock_ns() < search->deadline_ns)
            continue;
    }
    return search->control_fired
               ? NULL
               : "the positive control did not fire: no stall was confirmed, not even in a test "
                 "that waits for a workgroup that has no room to start; is the machine busy?";
}

void models_test(struct engine engines[MODEL_ENGINES], unsigned wanted,
                 struct trait verdicts[LITMUS_MODEL_COUNT])
{
    struct probe *probe = engines->rig.probe;
    if (gpu_failure(probe->gpu))
        return;
    struct search search = {
        .probe = probe,
        .suite =
            probe->level == LEVEL_THOROUGH
                ? litmus_generate(LITMUS_SUITE_THREADS, LITMUS_SUITE_INSTRUCTIONS)
                : litmus_sample(probe->level == LEVEL_QUICK ? 4 : 48, random_next(&probe->random)),
        .wanted = wanted,
        .verdicts = verdicts,
    };
    FOR_EACH_WEAK_MODEL (model)
        verdicts[model] = trait_holds(0);
    const char *doubt = run_passes(&search, engines);
    FOR_EACH_WEAK_MODEL (model) {
        if (doubt && verdicts[model].status == TRAIT_HOLDS)
            verdicts[model] = trait_inconclusive(doubt);
        verdicts[model].trials = search.trials[model];
    }
    alloc_free(search.suite.tests);
}
