#include "probes/common/probe.h"

#include "text/text.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A GPU's submissions must stay under 100 ms, with room for one that runs longer than foreseen. */
#define GPU_SUBMISSION_LIMIT_NS (40 * MILLISECOND)
#define CPU_SUBMISSION_LIMIT_NS (1000 * MILLISECOND)

void probe_init(struct probe *probe, const struct family *family, const struct probe_params *params)
{
    const struct adapter *adapter = gpu_adapter(params->gpu);
    const bool on_cpu = adapter->identity.type == ADAPTER_CPU;
    const double limit_ns = on_cpu ? CPU_SUBMISSION_LIMIT_NS : GPU_SUBMISSION_LIMIT_NS;
    const double cap_ns = gpu_submission_cap_ns(params->gpu);
    *probe = (struct probe){
        .gpu = params->gpu,
        .limits = &adapter->advertised,
        .features = gpu_features(params->gpu),
        .level = params->level,
        .allow_device_loss = params->allow_device_loss,
        .on_cpu = on_cpu,
        .loop_limit = UINT32_MAX,
        .submission_limit_ns = cap_ns > 0 ? MINIMUM(cap_ns, limit_ns) : limit_ns,
        .random = {params->seed},
        .family = family,
        .params = params,
    };
    if (family)
        probe->emitted = arena_alloc(&probe->arena, family->trait_count, sizeof *probe->emitted);

    const struct trait *loop = probe_earlier(probe, "loop.uncapped");
    if (loop && loop->status == TRAIT_VIOLATED)
        probe->loop_limit = (uint32_t)loop->value;
    const struct trait *timestamps = probe_earlier(probe, "timing.timestamps");
    gpu_trust_timestamps(probe->gpu, timestamps && timestamps->status == TRAIT_HOLDS);
}

void probe_finish(struct probe *probe)
{
    gpu_release(probe->gpu);
    arena_finish(&probe->arena);
}

bool probe_wants(const struct probe *probe, const char *name)
{
    const struct name_list *wanted = &probe->params->wanted;
    return !wanted->count || name_index(wanted->names, wanted->count, name) >= 0;
}

void probe_emit(struct probe *probe, const char *name, struct trait trait)
{
    const struct trait_declaration *declaration = catalogue_trait(name);
    assert(declaration && catalogue_family_of(name) == probe->family);
    bool *emitted = &probe->emitted[declaration - probe->family->traits];
    assert(!*emitted);
    *emitted = true;

    if (gpu_cancelled(probe->gpu))
        trait = trait_skipped(gpu_failure_reason(probe->gpu));
    else if (gpu_failure(probe->gpu))
        trait = (struct trait){.status = TRAIT_ERROR,
                               .failure = gpu_failure(probe->gpu),
                               .reason = gpu_failure_reason(probe->gpu)};
    else if (!isfinite(trait.value) || !isfinite(trait.spread))
        trait = trait_inconclusive("the work took no time that could be measured");
    else if (trait.status == TRAIT_HOLDS && !trait.trials)
        trait = trait_inconclusive("no trial could be run");
    trait.name = name;
    trait.unit = trait.has_value ? declaration->unit : NULL;
    trait.probe_version = probe->family->version;
    probe->params->emit(probe->params->context, &trait);
}

void probe_emit_rest(struct probe *probe, struct trait trait)
{
    for (size_t i = 0; i < probe->family->trait_count; i++)
        if (!probe->emitted[i])
            probe_emit(probe, probe->family->traits[i].name, trait);
}

const char *probe_hinted(struct probe *probe, const char *reason, const char *hint)
{
    return hint ? TEXT(probe, "%s; %s", reason, hint) : reason;
}

const char *probe_risks_device(struct probe *probe, const char *reason)
{
    return probe_hinted(probe, reason, probe->params->hints.device_loss);
}

bool probe_skip_when_quick(struct probe *probe)
{
    if (probe->level == LEVEL_QUICK)
        probe_emit_rest(probe, trait_skipped(probe_hinted(probe, "the quick level leaves it out",
                                                          probe->params->hints.level)));
    return probe->level == LEVEL_QUICK;
}

const struct trait *probe_earlier(const struct probe *probe, const char *name)
{
    for (size_t i = 0; i < probe->params->earlier_count; i++)
        if (strcmp(probe->params->earlier[i].name, name) == 0)
            return &probe->params->earlier[i];
    return NULL;
}

bool probe_expect(struct probe *probe, uint32_t found, uint32_t expected, const char *what)
{
    if (found != expected && found == GPU_SENTINEL)
        gpu_fail(probe->gpu, FAILURE_NO_TRACE, "a dispatch left no trace: %s was not written",
                 what);
    else if (found != expected)
        gpu_fail(probe->gpu, FAILURE_WRONG_OUTPUT, "%s was %u instead of %u", what, found,
                 expected);
    return !gpu_failure(probe->gpu);
}

bool probe_loops_are_capped(const struct probe *probe)
{
    return probe->loop_limit != UINT32_MAX;
}

bool probe_may_fence_in_branch(const struct probe *probe)
{
    return !probe->features->portability_subset || probe->allow_device_loss;
}

struct trait trait_unsafe_to_fence(struct probe *probe)
{
    return trait_skipped(probe_risks_device(
        probe, "a portability driver may turn a fence into a barrier, and hang"));
}

const char *probe_missing_form(const struct probe *probe, const struct gpu_code *code)
{
    return probe->features->wgsl ? code->wgsl.refusal : NULL;
}

struct trait trait_only_for_wgsl(void)
{
    return trait_unsupported("it is tested only where kernels are WGSL");
}

uint32_t probe_local_size(const struct probe *probe, uint32_t wanted)
{
    const uint32_t most = MINIMUM(probe->limits->max_invocations, probe->limits->max_local_size[0]);
    return MINIMUM(wanted, most);
}

void probe_add_point(struct probe *probe, struct series *series, struct series_point point)
{
    series->points = arena_grow(&probe->arena, series->points, series->count, sizeof point);
    series->points[series->count++] = point;
}

struct trait trait_holds(uint64_t trials)
{
    return (struct trait){.status = TRAIT_HOLDS, .trials = trials};
}

struct trait trait_violated(uint64_t trials, const char *reason, const char *witness)
{
    return (struct trait){
        .status = TRAIT_VIOLATED, .trials = trials, .reason = reason, .witness = witness};
}

struct trait trait_exact(double value)
{
    return (struct trait){.status = TRAIT_MEASURED, .has_value = true, .value = value};
}

struct trait trait_inconclusive(const char *reason)
{
    return (struct trait){.status = TRAIT_INCONCLUSIVE, .reason = reason};
}

struct trait trait_unsupported(const char *reason)
{
    return (struct trait){.status = TRAIT_UNSUPPORTED, .reason = reason};
}

struct trait trait_skipped(const char *reason)
{
    return (struct trait){.status = TRAIT_SKIPPED, .reason = reason};
}
