#include "probes/numeric/rate.h"

#include "probes/numeric/exercise.h"
#include "probes/shared/stream.h"
#include "probes/shared/stream_layout.h"

#include <math.h>

/* stream_plan() gives no workgroup more than this share of the rounds. */
enum { SHARES = 4096, MOST_ROUNDS = 1 << 14 };

struct meter {
    struct probe *probe;
    const struct rate *rate;
    struct gpu_buffer *plan, *checksums;
    uint32_t *rounds;
};

static bool run_rounds(void *context, uint32_t total, struct gpu_time *time)
{
    const struct meter *meter = context;
    const struct rate *rate = meter->rate;
    struct gpu *gpu = meter->probe->gpu;
    const uint32_t count = stream_plan(total, rate->fewest_rounds, meter->rounds);
    gpu_write(gpu, meter->plan, 0, count, meter->rounds);
    gpu_fill(gpu, meter->checksums, 0, count, GPU_SENTINEL);
    gpu_dispatch(gpu,
                 &(struct gpu_dispatch){.kernel = gpu_kernel(gpu, &rate->kernel),
                                        .buffers = {meter->plan, meter->checksums, rate->operands},
                                        .workgroups = {count},
                                        .push = rate->push,
                                        .push_bytes = rate->push_bytes});
    const uint32_t *checksums = gpu_read(gpu, meter->checksums, 0, count);
    if (!gpu_submit(gpu, time))
        return false;
    uint32_t expected = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || meter->rounds[i] != meter->rounds[i - 1])
            expected = GPU_SENTINEL + rate->checksum(rate->context, meter->rounds[i]);
        if (checksums[i] != expected)
            return probe_expect(meter->probe, checksums[i], expected, "a workgroup's checksum");
    }
    return true;
}

struct trait rate_measure(struct probe *probe, const struct rate *rate)
{
    struct meter meter = {
        .probe = probe,
        .rate = rate,
        .plan = gpu_buffer(probe->gpu, STREAM_MOST_WORKGROUPS),
        .checksums = gpu_buffer(probe->gpu, STREAM_MOST_WORKGROUPS),
        .rounds = arena_alloc(&probe->arena, STREAM_MOST_WORKGROUPS, sizeof *meter.rounds),
    };
    const uint32_t most_rounds = CLAMP(probe->loop_limit / (2 * rate->iterations), 1, MOST_ROUNDS);
    const struct workload workload = {.run = run_rounds,
                                      .context = &meter,
                                      .most_work = most_rounds * SHARES,
                                      .brief = rate->brief};
    gpu_kernel(probe->gpu, &rate->kernel);
    const struct measurement operation =
        measurement_per(measure(probe, &workload), rate->operations);
    return trait_timed(probe, 1 / operation.ns, operation);
}

void rate_emit(struct probe *probe, const char *name, const char *speedup_name, struct trait rate)
{
    probe_emit(probe, name, rate);
    const struct trait *baseline = probe_earlier(probe, "float32.gflops");
    if (rate.status != TRAIT_MEASURED) {
        probe_emit(probe, speedup_name, rate);
    } else if (!baseline || baseline->status != TRAIT_MEASURED) {
        probe_emit(probe, speedup_name,
                   trait_skipped("it needs the float32 probe, which gave no result"));
    } else {
        const struct measurement both = {.spread = hypot(rate.spread, baseline->spread),
                                         .samples = (uint32_t)rate.trials};
        probe_emit(probe, speedup_name, trait_timed(probe, rate.value / baseline->value, both));
    }
}

bool rates_are_due(struct probe *probe, enum gpu_numeric feature, bool right)
{
    if (!numeric_is_offered(probe, feature)) {
        probe_emit_rest(probe, trait_not_offered(probe, feature));
        return false;
    }
    if (probe_skip_when_quick(probe))
        return false;
    if (!right)
        probe_emit_rest(probe, trait_inconclusive("it is not timed unless its results are right"));
    return right;
}
