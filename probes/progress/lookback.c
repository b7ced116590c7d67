#include "probes/progress/lookback.h"

#include "probes/common/measure.h"

#include "layout.h"
#include "progress/lookback_alone.comp.h"
#include "progress/lookback_fenced.comp.h"
#include "progress/lookback_packed.comp.h"

static const struct {
    const struct gpu_code *code;
    const char *what;
} forms[] = {
    [LOOKBACK_FENCED] = {&progress_lookback_fenced_code, "with fences"},
    [LOOKBACK_PACKED] = {&progress_lookback_packed_code, "with flag and sum in one word"},
    [LOOKBACK_ALONE] = {&progress_lookback_alone_code, "with no barrier()"},
};

struct campaign lookback_plan(struct probe *probe, uint32_t variant, enum lookback_form form,
                              struct competitor *competitor)
{
    if (form == LOOKBACK_FENCED && probe->features->wgsl)
        form = LOOKBACK_PACKED;
    const uint32_t local_size = probe_local_size(probe, probe->on_cpu ? 32 : 128);
    const uint32_t resident = rig_resident_workgroups(probe, local_size);
    return (struct campaign){
        .what = TEXT(probe, "a look-back scan by %s, %s",
                     variant == LOOKBACK_BY_TICKET ? "ticket" : "workgroup ID", forms[form].what),
        /* Crawling shows only on grids far larger than the adapter holds. */
        .launch = {.kernel = rig_kernel(probe, forms[form].code, local_size, NULL),
                   .workgroups = probe->on_cpu
                                     ? CLAMP(16 * resident, BY_LEVEL(probe, 256, 1024, 4096),
                                             RIG_MOST_WORKGROUPS)
                                     : RIG_MOST_WORKGROUPS,
                   .variant = variant},
        .words_per_workgroup = LOOKBACK_WORDS,
        .fences_in_branch = form == LOOKBACK_FENCED,
        .crawl_counts = true,
        .grows_while_fast = !probe->on_cpu,
        .least_grid = MINIMUM(16 * resident, RIG_MOST_WORKGROUPS),
        .competitor = competitor,
    };
}

struct timed_scan {
    struct campaign *campaign;
    struct trait *verdict;
};

static bool run_once(void *context, uint32_t work, struct gpu_time *time)
{
    (void)work;
    const struct timed_scan *scan = context;
    struct campaign *campaign = scan->campaign;
    return timed_trial(&campaign->rig, &campaign->launch, time, campaign->what, scan->verdict)
               .ending == ENDED_WELL;
}

struct trait lookback_time(struct campaign *campaign, struct trait *verdict)
{
    if (verdict->status != TRAIT_HOLDS)
        return trait_skipped("the scan was not seen to hold");
    struct probe *probe = campaign->rig.probe;
    struct series series = {.axes = {"workgroups", "wait_free", "percentile"}};
    struct trait trait;
    for (int wait_free = 1; wait_free >= 0; wait_free--) {
        campaign->launch.mode = wait_free ? MODE_WAIT_FREE : MODE_NORMAL;
        const struct measurement measured =
            measure(probe, &(struct workload){.run = run_once,
                                              .context = &(struct timed_scan){campaign, verdict},
                                              .most_work = 1,
                                              .brief = probe->level == LEVEL_QUICK});
        if (!measured.samples)
            return trait_inconclusive("a timed scan did not end well");
        const double size = campaign->launch.workgroups;
        probe_add_point(probe, &series,
                        (struct series_point){{size, wait_free, 50}, measured.ns, measured.spread});
        probe_add_point(probe, &series,
                        (struct series_point){{size, wait_free, 100}, measured.worst_ns, 0});
        trait = trait_timed(probe, measured.ns, measured);
    }
    trait.series = series;
    return trait;
}
