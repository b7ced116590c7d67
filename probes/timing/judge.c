#include "probes/timing/judge.h"

#include <inttypes.h>
#include <math.h>

#define CLOCK_TOLERANCE 1.02

/* A span that cannot be right, however busy the host was. One that runs backwards wraps to a huge
 * one. */
static bool is_impossible(const struct timing_sample *sample)
{
    const struct gpu_time *time = &sample->time;
    return time->device_ns <= 0 ||
           time->device_ns > time->host_ns * CLOCK_TOLERANCE + sample->resolution_ns;
}

bool timing_agrees(const struct timing_sample *sample)
{
    const struct gpu_time *time = &sample->time;
    return time->device_ns >= (time->host_ns - sample->resolution_ns) * TIMING_AGREEMENT;
}

/* A busy host also makes a span look short beside its submission, so the rate is bounded over
 * longer stretches too: the host's clock brackets every tick. But Vulkan lets a counter stop or
 * start again between submissions, so the bounds count only if one steady rate meets them all. */
static bool steadily_lags(const struct timing_sample *samples, uint32_t count)
{
    const struct gpu_time *any = &samples->time;
    const double ns_per_tick = any->device_ns / (double)(any->last_tick - any->first_tick);
    double least_rate = 0, most_rate = INFINITY;
    for (const struct timing_sample *from = samples; from < samples + count; from++) {
        for (const struct timing_sample *to = from; to < samples + count; to++) {
            const double outer_ns =
                (double)(to->time.last_tick - from->time.first_tick) * ns_per_tick;
            least_rate = MAXIMUM(least_rate, outer_ns / (to->ended_ns - from->started_ns));
            if (to->started_ns <= from->ended_ns)
                continue;
            const double inner_ns =
                (double)(to->time.first_tick - from->time.last_tick) * ns_per_tick;
            most_rate = MINIMUM(most_rate, inner_ns / (to->started_ns - from->ended_ns));
        }
    }
    return least_rate <= most_rate * CLOCK_TOLERANCE && most_rate < TIMING_AGREEMENT;
}

struct trait timing_judge(const struct timing_sample *samples, uint32_t count, struct arena *arena)
{
    const struct gpu_time *impossible = NULL, *best = &samples->time;
    uint32_t impossible_count = 0;
    bool agreed = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct gpu_time *time = &samples[i].time;
        agreed |= timing_agrees(&samples[i]);
        if (is_impossible(&samples[i])) {
            impossible = time;
            impossible_count++;
        } else if (time->device_ns * best->host_ns > best->device_ns * time->host_ns) {
            best = time;
        }
    }
    const struct gpu_time *shown = impossible ? impossible : best;
    const char *witness = arena_format(
        arena, "ticks %" PRIu64 " to %" PRIu64 " make %.3f ms, in a submission of %.3f ms",
        shown->first_tick, shown->last_tick, shown->device_ns / MILLISECOND,
        shown->host_ns / MILLISECOND);

    if (impossible_count > 1)
        return trait_violated(count, "timestamps stand still, run backwards or run fast", witness);
    if (impossible)
        return trait_inconclusive(arena_format(arena, "once, and not again, %s", witness));
    if (agreed)
        return trait_holds(count);
    if (samples->resolution_ns == 0 && steadily_lags(samples, count))
        return trait_violated(count, "timestamps run slower than the host's clock", witness);
    return trait_inconclusive("submissions took much longer than their work; is the machine busy?");
}
