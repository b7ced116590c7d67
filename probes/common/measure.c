#include "probes/common/measure.h"

#include "base/sorted.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 64, MOST_GROWTH = 8 };
#define TIGHT_SPREAD 0.005

static double quantile(const double *sorted, uint32_t count, double fraction)
{
    const double position = fraction * (count - 1);
    const uint32_t below = (uint32_t)position, above = MINIMUM(below + 1, count - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - below);
}

struct measurement summarise(double *samples_ns, uint32_t count)
{
    qsort(samples_ns, count, sizeof *samples_ns, compare_numbers);
    const double median = quantile(samples_ns, count, 0.5);
    return (struct measurement){
        .ns = median,
        .worst_ns = samples_ns[count - 1],
        .spread = (quantile(samples_ns, count, 0.75) - quantile(samples_ns, count, 0.25)) / median,
        .samples = count,
    };
}

static struct measurement summarise_latest(const double *samples_ns, uint32_t count,
                                           uint32_t latest)
{
    double copy[MOST_SAMPLES];
    memcpy(copy, samples_ns + count - latest, latest * sizeof *copy);
    return summarise(copy, latest);
}

/* Starting and ending a dispatch costs some microseconds, which must vanish in a sample. Where the
 * host's clock does the timing, the submission's own cost must too. */
static double sample_target_ns(const struct probe *probe, const struct workload *workload,
                               const struct gpu_time *time)
{
    const double target = (workload->brief ? 0.4 : BY_LEVEL(probe, 2, 3, 4)) * MILLISECOND;
    const double resolved_ns =
        MINIMUM(1.5 * time->resolution_ns / NOISY_SPREAD, probe->submission_limit_ns / 2);
    return MAXIMUM(time->ns == time->host_ns ? 3 * target : target, resolved_ns);
}

/* Samples of a coarse clock agree with each other whatever the work took. */
static struct measurement allow_for_clock(struct measurement result, const struct gpu_time *time)
{
    const double uncertainty = time->resolution_ns / time->ns;
    result.unresolved = uncertainty > NOISY_SPREAD;
    if (result.unresolved)
        result.spread = MAXIMUM(result.spread, uncertainty);
    return result;
}

struct measurement measure(struct probe *probe, const struct workload *workload)
{
    const uint32_t window = workload->brief ? BY_LEVEL(probe, 3, 3, 7) : BY_LEVEL(probe, 3, 5, 15);
    const double patience_ns =
        BY_LEVEL(probe, 20, 60, 400) * MILLISECOND / (workload->brief ? 6 : 1);
    uint32_t work = CLAMP(workload->first_work, 1, workload->most_work), count = 0;
    double samples_ns[MOST_SAMPLES], spent_ns = 0;

    if (!workload->rough)
        gpu_finish_compiling(probe->gpu);
    for (;;) {
        struct gpu_time time;
        if (!workload->run(workload->context, work, &time))
            return (struct measurement){0};

        /* Work that has turned out short, as it does while clocks rise, starts the count again. */
        const double shortfall = sample_target_ns(probe, workload, &time) / time.ns;
        if (shortfall > (workload->brief ? 1.5 : 1.15) && work < workload->most_work) {
            const double grown = work * MINIMUM(shortfall, MOST_GROWTH) + 1;
            work = (uint32_t)MINIMUM(grown, workload->most_work);
            count = 0;
            continue;
        }
        samples_ns[count++] = time.ns / work;
        spent_ns += time.host_ns;
        if (count <= window) /* The first is always warm-up. */
            continue;

        struct measurement result = summarise_latest(samples_ns, count, window);
        if (result.spread > TIGHT_SPREAD && spent_ns < patience_ns && count < MOST_SAMPLES)
            continue;
        /* Samples that never agreed are summed up widely, so that the spread tells the truth. */
        if (result.spread > TIGHT_SPREAD)
            result = summarise_latest(samples_ns, count, MAXIMUM(window, count * 3 / 4));
        return allow_for_clock(result, &time);
    }
}

struct measurement measurement_per(struct measurement measurement, double parts)
{
    measurement.ns /= parts;
    measurement.worst_ns /= parts;
    return measurement;
}

struct trait trait_timed(struct probe *probe, double value, struct measurement measurement)
{
    if (measurement.unresolved)
        return trait_inconclusive("the clock is too coarse to time this work");
    struct trait trait = trait_exact(value);
    trait.spread = measurement.spread;
    trait.trials = measurement.samples;
    trait.noisy = measurement.spread > NOISY_SPREAD;
    if (trait.noisy)
        trait.reason =
            TEXT(probe, "too noisy to use: repeats differ by %.0f%%; try an idle machine",
                 100 * measurement.spread);
    return trait;
}
