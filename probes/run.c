#include "probes/run.h"

#include "probes/common/probe.h"

#include <assert.h>

static void (*const entry_points[])(struct probe *) = {
#define PROBE(name) name##_probe,
#include "probes/registry.h"
#undef PROBE
};

static void enter(struct probe *probe)
{
    for (size_t i = 0; i < ARRAY_LENGTH(entry_points); i++)
        if (catalogue_at(i) == probe->family)
            entry_points[i](probe);
}

/* A family's first trait is the one that later families build on. */
static const char *failed_prerequisite(const struct probe *probe)
{
    for (size_t i = 0; i < FAMILY_MAX_PREREQUISITES && probe->family->prerequisites[i]; i++) {
        const struct family *needed = catalogue_family(probe->family->prerequisites[i]);
        if (needed->optional)
            continue;
        const struct trait *result = probe_earlier(probe, needed->traits[0].name);
        const bool is_figure = needed->traits[0].better != BETTER_HOLDS;
        if (!result || result->status == TRAIT_ERROR || result->status == TRAIT_SKIPPED ||
            (is_figure && result->status != TRAIT_MEASURED))
            return needed->name;
    }
    return NULL;
}

enum failure probe_run(const struct family *family, const struct probe_params *params)
{
    struct probe probe;
    probe_init(&probe, family, params);
    const char *missing = failed_prerequisite(&probe);
    const double resolution_ns = probe.features->host_resolution_ns;
    if (FEWEST_CLOCK_STEPS * resolution_ns > probe.submission_limit_ns)
        probe_emit_rest(&probe, trait_inconclusive(TEXT(
                                    &probe,
                                    "the clock is too coarse to keep work short: it tells no time "
                                    "under %.3g ms",
                                    resolution_ns / MILLISECOND)));
    else if (!missing)
        enter(&probe);

    const enum failure failure = gpu_failure(probe.gpu);
    for (size_t i = 0; i < family->trait_count; i++) {
        /* A failure is told even where the family is a mere prerequisite. */
        if (probe.emitted[i] || !(probe_wants(&probe, family->traits[i].name) || (failure && !i)))
            continue;
        assert(missing || failure);
        probe_emit(
            &probe, family->traits[i].name,
            trait_skipped(missing
                              ? TEXT(&probe, "it needs the %s probe, which gave no result", missing)
                              : NULL));
    }
    const bool cancelled = gpu_cancelled(probe.gpu);
    probe_finish(&probe);
    return cancelled ? FAILURE_NONE : failure;
}

static void discard(void *context, const struct trait *trait)
{
    (void)context;
    (void)trait;
}

void probe_rehearse(const struct family *family, const struct probe_params *params)
{
    struct probe_params harmless = *params;
    harmless.allow_device_loss = false;
    harmless.emit = discard;
    struct probe probe;
    probe_init(&probe, family, &harmless);
    gpu_rehearse(probe.gpu);
    enter(&probe);
    probe_finish(&probe);
}
