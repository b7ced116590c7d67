/* Races very many instances of small ordering tests between workgroups. */
#include "probes/common/calibration.h"
#include "probes/common/campaign.h"
#include "probes/common/measure.h"

#include "layout.h"
#include "memory/fences.comp.h"
#include "memory/model.comp.h"
#include "memory/relaxed.comp.h"

enum {
    MOST_INSTANCES = 1 << 21,
    MOST_INSTANCES_ON_CPU = 1 << 19,
    MOST_LOOKS = 16,
    FEWEST_RACES = 3,
    FEWEST_INSTANCES = 50000,
    EXTRA_TRIALS = 24
};

struct test {
    struct rig *rig;
    struct gpu_kernel *kernel; /* null where the test cannot run, and `verdict` then says why */
    const char *what;
    bool may_be_weakened; /* by a translator, so that a pass shows nothing */
    uint32_t local_size;
    struct ordering_shape shape;
    struct launch launch;
    uint64_t instances, reorderings;
    struct trait verdict;
};

static uint32_t power_of_two_within(uint32_t limit)
{
    uint32_t power = 1;
    while (power <= limit / 2)
        power *= 2;
    return power;
}

static uint32_t most_instances(const struct probe *probe)
{
    const size_t affordable =
        gpu_affordable_words(probe->gpu) / (INSTANCE_WORDS + probe->features->wgsl);
    const size_t most = probe->on_cpu ? MOST_INSTANCES_ON_CPU : MOST_INSTANCES;
    return power_of_two_within((uint32_t)MINIMUM(affordable, most));
}

static const char *describe(uint32_t kind, bool memory_model, bool wgsl)
{
    if (kind == TEST_ONE_WORD)
        return "message passing in one word";
    if (kind == TEST_BARRIER_ATOMIC || kind == TEST_BARRIER_PLAIN)
        return kind == TEST_BARRIER_PLAIN ? "message passing with storageBarrier() and plain data"
                                          : "message passing with storageBarrier() and atomic data";
    if (kind == TEST_COHERENCE)
        return wgsl           ? "coherence"
               : memory_model ? "coherence with the memory model"
                              : "coherence with fences";
    return memory_model ? "message passing with the memory model" : "message passing with fences";
}

static struct test plan(struct rig *rig, bool memory_model, uint32_t kind, bool read_modify_write)
{
    struct probe *probe = rig->probe;
    /* A CPU driver runs a workgroup's vectors one after another, so there one is enough. */
    const uint32_t local_size = power_of_two_within(
        probe_local_size(probe, probe->on_cpu ? MAXIMUM(probe->limits->subgroup_size, 1) : 256));
    const bool needs_ordering = memory_model || kind == TEST_MESSAGE_PASSING;
    const struct gpu_code *code = memory_model ? &memory_model_code : &memory_fences_code;
    if (probe->features->wgsl && !needs_ordering)
        code = &memory_relaxed_code;
    const char *missing = probe_missing_form(probe, code);
    if (missing)
        return (struct test){.rig = rig, .verdict = trait_unsupported(missing)};
    if (kind >= TEST_ONE_WORD && !probe->features->wgsl)
        return (struct test){.rig = rig, .verdict = trait_only_for_wgsl()};
    if (memory_model && !probe->features->memory_model)
        return (struct test){.rig = rig,
                             .verdict = trait_unsupported(
                                 "the adapter lacks the Vulkan memory model with device scope")};
    /* On the way to Metal, a fence can become a barrier. The memory model's kernel can lose its
     * ordering and its `volatile`, or have them made into such fences. */
    if (needs_ordering && !probe_may_fence_in_branch(probe))
        return (struct test){.rig = rig, .verdict = trait_unsafe_to_fence(probe)};
    return (struct test){
        .rig = rig,
        .kernel = rig_kernel(probe, code, local_size, (uint32_t[]){kind, read_modify_write}),
        .what = TEXT(probe, "%s, by %s", describe(kind, memory_model, probe->features->wgsl),
                     read_modify_write ? "read-modify-writes" : "loads and stores"),
        .may_be_weakened = needs_ordering && probe->features->portability_subset,
        .local_size = local_size,
    };
}

/* Spreads this many instances, a power of two, over as many workgroups as run at once. */
static void shuffle(struct test *test, uint32_t instances)
{
    struct probe *probe = test->rig->probe;
    const uint32_t resident = rig_resident_workgroups(probe, test->local_size);
    const uint32_t per_grid = instances / test->local_size;
    const uint32_t workgroups = power_of_two_within(CLAMP(resident, 2, per_grid));
    const uint32_t most_rounds = power_of_two_within(probe->loop_limit / (4 * MOST_LOOKS));
    test->shape = (struct ordering_shape){
        .looks = MOST_LOOKS,
        .partner_offset = 1 + random_below(&probe->random, workgroups - 1),
        .flag_multiplier = random_next(&probe->random) | 1,
        .payload_multiplier = random_next(&probe->random) | 1,
    };
    test->launch = (struct launch){
        .kernel = test->kernel,
        .workgroups = workgroups,
        .rounds = MINIMUM(per_grid / workgroups, most_rounds),
        .data_words = instances * INSTANCE_WORDS,
        .seed = random_next(&probe->random),
        .extra = &test->shape,
        .extra_bytes = sizeof test->shape,
    };
}

static uint32_t instances_of(const struct test *test)
{
    return test->launch.rounds * test->launch.workgroups * test->local_size;
}

static bool is_too_small(const struct probe *probe, uint32_t instances, double ns, bool overdue)
{
    if (instances >= most_instances(probe))
        return false;
    /* A CPU's time for a small dispatch is that of waking threads. If they have not yet raced, they
     * may have shared a core, and a long dispatch gives the host time to part them. */
    if (probe->on_cpu)
        return instances < (overdue ? 4 * FEWEST_INSTANCES : FEWEST_INSTANCES / 4);
    return ns < BY_LEVEL(probe, 0.25, 1, 2) * MILLISECOND;
}

/* Grows the dispatches from small, and goes on until workgroups have really raced in a few. */
static struct trait run_test(struct test *test)
{
    struct rig *rig = test->rig;
    struct probe *probe = rig->probe;
    if (!test->kernel)
        return test->verdict;

    const uint32_t wanted = BY_LEVEL(probe, 6, 16, 200);
    const uint32_t extra = rig_resident_workgroups(probe, 1) > 1 ? EXTRA_TRIALS : 0;
    uint32_t instances = 4 * test->local_size, races = 0;
    bool enough = false;
    for (uint32_t trial = 0; trial < wanted + (enough ? 0 : extra);) {
        shuffle(test, instances);
        struct observation observation = rig_run(rig, &test->launch, rig->trial_budget);
        test->instances += instances_of(test);
        if (observation.ending != ENDED_WELL) {
            const enum retrial retrial = rig_confirm(rig, &test->launch, false, &observation);
            return trait_of_retrial(probe, retrial, &observation, test->what, test->instances);
        }
        test->reorderings += observation.tally;
        races += observation.overlapped;
        enough = races >= FEWEST_RACES && test->instances >= FEWEST_INSTANCES;
        if (is_too_small(probe, instances, observation.ns, trial >= wanted))
            instances = MINIMUM(4 * instances, most_instances(probe));
        else
            trial++;
    }
    return enough
               ? trait_holds(test->instances)
               : trait_inconclusive("too few instances ran in workgroups that were seen to race");
}

static struct trait reordering_rate(struct test *unfenced)
{
    struct trait trait = run_test(unfenced);
    if (trait.status != TRAIT_HOLDS)
        return trait;
    trait = trait_exact(1e6 * (double)unfenced->reorderings / (double)unfenced->instances);
    trait.trials = unfenced->instances;
    if (!unfenced->reorderings)
        trait.reason = "none was seen, as is right for a strongly ordered adapter";
    return trait;
}

static bool repeat_test(void *context, uint32_t work, struct gpu_time *time)
{
    (void)work;
    struct test *test = context;
    shuffle(test, instances_of(test));
    return timed_trial(test->rig, &test->launch, time, test->what, &test->verdict).ending ==
           ENDED_WELL;
}

static struct trait instance_rate(struct test *test)
{
    struct probe *probe = test->rig->probe;
    if (test->verdict.status == TRAIT_UNSUPPORTED)
        return test->verdict;
    if (test->verdict.status != TRAIT_HOLDS)
        return trait_skipped("message passing was not seen to hold");
    const struct measurement measured = measure(
        probe, &(struct workload){.run = repeat_test,
                                  .context = test,
                                  .most_work = 1,
                                  .brief = true,
                                  .rough = !probe_wants(probe, "memory.instances_per_second")});
    return measured.samples ? trait_timed(probe, 1e9 * instances_of(test) / measured.ns, measured)
                            : trait_inconclusive("a timed run did not end well");
}

static struct trait earned(const struct test *test, struct trait verdict)
{
    if (verdict.status == TRAIT_HOLDS && test->may_be_weakened)
        return trait_inconclusive("nothing went wrong, but a portability driver may drop ordering "
                                  "between workgroups, which a pass cannot rule out");
    return verdict;
}

/* An idiom that the adapter lacks takes nothing away from the others. */
static struct trait and_if_supported(struct trait verdict, struct trait other)
{
    return other.status == TRAIT_UNSUPPORTED ? verdict : trait_combined(verdict, other);
}

void memory_probe(struct probe *probe)
{
    struct rig rig;
    rig_init(&rig, probe, (size_t)most_instances(probe) * INSTANCE_WORDS);
    if (probe->features->wgsl)
        rig.plain = gpu_buffer(probe->gpu, most_instances(probe));

    /* Kernels compile in this order, and this one is the first to be needed. */
    struct test unfenced = plan(&rig, false, TEST_UNFENCED, false);
    struct test passing[2][2], coherence[2][2];
    for (int rmw = 0; rmw < 2; rmw++) {
        for (int model = 0; model < 2; model++) {
            passing[rmw][model] = plan(&rig, model, TEST_MESSAGE_PASSING, rmw);
            coherence[rmw][model] = plan(&rig, model, TEST_COHERENCE, rmw);
        }
    }
    struct test one_word = plan(&rig, false, TEST_ONE_WORD, false);
    struct test barrier_atomic = plan(&rig, false, TEST_BARRIER_ATOMIC, false);
    struct test barrier_plain = plan(&rig, false, TEST_BARRIER_PLAIN, false);
    /* The kernels all linger alike, so one calibration serves. */
    if (!rig_calibrate(&rig, &(struct launch){.kernel = unfenced.kernel, .workgroups = 2})) {
        probe_emit_rest(probe, trait_inconclusive(rig.doubt));
        return;
    }

    static const char *const idioms[2][2] = {
        {"memory.message_passing_fences", "memory.message_passing_model"},
        {"memory.message_passing_fences_rmw", "memory.message_passing_model_rmw"},
    };
    struct trait passes = trait_holds(0), coherent = trait_holds(0), rate = {0};
    for (int i = 0; i < 4; i++) {
        struct test *test = &passing[i / 2][i % 2];
        test->verdict = run_test(test);
        if (i == 0)
            rate = instance_rate(test);
        test->verdict = earned(test, test->verdict);
        probe_emit(probe, idioms[i / 2][i % 2], test->verdict);
        passes = and_if_supported(passes, test->verdict);
    }
    probe_emit(probe, "memory.message_passing",
               probe->features->wgsl ? passing[0][0].verdict : passes);
    if (probe_wants(probe, "memory.instances_per_second"))
        probe_emit(probe, "memory.instances_per_second", rate);
    for (int i = 0; i < 4; i++) {
        struct test *test = &coherence[i / 2][i % 2];
        coherent = and_if_supported(coherent, earned(test, run_test(test)));
    }
    probe_emit(probe, "memory.coherence", coherent);
    if (probe_wants(probe, "memory.unfenced_reorderings"))
        probe_emit(probe, "memory.unfenced_reorderings", reordering_rate(&unfenced));
    probe_emit(probe, "memory.one_word", run_test(&one_word));
    probe_emit(probe, "memory.storage_barrier_atomic", run_test(&barrier_atomic));
    probe_emit(probe, "memory.storage_barrier_plain", run_test(&barrier_plain));
}
