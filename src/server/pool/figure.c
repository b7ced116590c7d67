#include "server/pool/figure.h"

#include "base/macros.h"

#include <math.h>
#include <stdlib.h>

struct gauge {
    size_t place;
    bool discrete;
    uint32_t oldest_allowed, oldest_used; /* probe versions */
};

static int compare_samples(const void *first, const void *second)
{
    const struct sample *one = first, *other = second;
    const int order = ORDER(one->value, other->value);
    return order ? order : one->trusted - other->trusted;
}

/*
 * Sorts the samples. If only one of the middle two is trusted, it is used alone, since a false
 * figure could move their mean anywhere.
 */
static double median(const struct gauge *gauge, struct sample *samples, size_t count)
{
    if (count == 1)
        return samples->value;
    qsort(samples, count, sizeof *samples, compare_samples);
    const struct sample low = samples[(count - 1) / 2], high = samples[count / 2];
    if (low.trusted != high.trusted)
        return low.trusted ? low.value : high.value;
    return gauge->discrete ? high.value : low.value / 2 + high.value / 2;
}

/* Leaves the voice's figure in the first sample, and returns whether it has one. */
static bool sample_voice(struct gauge *gauge, const struct voice *voice, struct sample *samples)
{
    size_t keys = 0;
    for (const struct ballot *ballot = voice->first; ballot < voice->end;) {
        struct sample *own = samples + keys;
        size_t runs = 0;
        for (const struct submitter *key = ballot->submitter;
             ballot < voice->end && ballot->submitter == key; ballot++) {
            const struct mark mark = ballot->marks[gauge->place];
            if (mark.stance != STANCE_FIGURE || mark.probe_version < gauge->oldest_allowed ||
                isnan(ballot->figures[mark.figure]))
                continue;
            own[runs++] = (struct sample){ballot->figures[mark.figure], voice->trusted};
            gauge->oldest_used = MINIMUM(gauge->oldest_used, mark.probe_version);
        }
        if (runs) {
            own->value = median(gauge, own, runs);
            keys++;
        }
    }
    if (keys)
        samples->value = median(gauge, samples, keys);
    return keys > 0;
}

struct pooled_figure figure_pool(const struct voice *voices, size_t count, size_t place,
                                 bool discrete, struct sample *scratch)
{
    struct gauge gauge = {.place = place, .discrete = discrete, .oldest_used = UINT32_MAX};
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += voices[i].trusted && sample_voice(&gauge, &voices[i], scratch + found);
    /*
     * A client drops a figure if the oldest probe version behind it is retired. So an untrusted
     * sample may not come from an older probe than the trusted ones do.
     */
    if (found)
        gauge.oldest_allowed = gauge.oldest_used;
    for (size_t i = 0; i < count; i++)
        found += !voices[i].trusted && sample_voice(&gauge, &voices[i], scratch + found);
    if (!found)
        return (struct pooled_figure){0};
    const double middle = median(&gauge, scratch, found);
    return (struct pooled_figure){.median = middle,
                                  .lowest = scratch[0].value,
                                  .highest = scratch[found - 1].value,
                                  .submitters = found,
                                  .probe_version = gauge.oldest_used};
}
