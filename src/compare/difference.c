#include "compare/difference.h"

#include "probes/catalogue.h"

#include <math.h>
#include <string.h>

#define TIMING_TOLERANCE 0.10
/* The points of a sweep have shorter samples, and fewer. */
#define POINT_TOLERANCE 0.15
/*
 * The later run's spread widens the tolerance by at most this, or noise could excuse any slowdown.
 */
#define MOST_LATER_SPREAD 0.05

enum { MOST_POINTS_SEARCHED = 256 };

const char *const change_names[] = {
    [CHANGE_UNTESTED] = "untested", [CHANGE_SAME] = "same",
    [CHANGE_NEW] = "new",           [CHANGE_BETTER] = "better",
    [CHANGE_EXCUSED] = "excused",   [CHANGE_UNRESOLVED] = "unresolved",
    [CHANGE_WORSE] = "worse",       [CHANGE_MISSING] = "missing",
    [CHANGE_CHANGED] = "changed",   [CHANGE_ERROR] = "error",
};

bool change_fails(enum change change)
{
    return change >= CHANGE_UNRESOLVED;
}

static bool has_status(const struct trait *trait, enum trait_status status)
{
    return trait && trait->status == status;
}

bool trait_is_decided(const struct trait *trait)
{
    return trait && trait->status != TRAIT_INCONCLUSIVE && trait->status != TRAIT_SKIPPED &&
           trait->status != TRAIT_ERROR;
}

bool difference_is_fix(const struct difference *difference)
{
    return has_status(difference->before, TRAIT_VIOLATED) &&
           has_status(difference->after, TRAIT_HOLDS);
}

bool same_or_both_empty(const char *one, const char *other)
{
    return strcmp(one ? one : "", other ? other : "") == 0;
}

static bool same_place(const struct series *series, const struct series_point *point,
                       const struct series *other_series, const struct series_point *other)
{
    const size_t count = series_axis_count(series);
    size_t matches = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            matches += point->at[i] == other->at[j] &&
                       same_or_both_empty(series->axes[i], other_series->axes[j]);
    return matches == count && count == series_axis_count(other_series);
}

/* Starting from the same index, with a bounded search, keeps a long series linear. */
const struct series_point *series_match(const struct series *series, const struct series *home,
                                        const struct series_point *point)
{
    const size_t start = (size_t)(point - home->points);
    for (size_t i = 0; i < MINIMUM(series->count, MOST_POINTS_SEARCHED); i++) {
        const struct series_point *candidate = &series->points[(start + i) % series->count];
        if (same_place(series, candidate, home, point))
            return candidate;
    }
    return NULL;
}

struct rule {
    enum better better;
    bool varies;
    double tolerance, point_tolerance;
    const char *excuse; /* for any difference that noise could explain */
};

static struct rule rule_for(const struct trait *trait, bool on_cpu,
                            const struct expectation *expectation)
{
    const struct trait_declaration *known = catalogue_trait(trait->name);
    struct rule rule = {.better = known ? known->better : BETTER_NEITHER,
                        .varies = known ? known->varies : trait->spread > 0};
    /* A tolerance meant for a family's timings must not loosen its limits too. */
    const bool timing = rule.varies && rule.better != BETTER_NEITHER;
    if (expectation->has_tolerance &&
        (timing || same_or_both_empty(expectation->name, trait->name))) {
        rule.tolerance = rule.point_tolerance = expectation->tolerance;
    } else if (rule.varies) {
        rule.tolerance = TIMING_TOLERANCE;
        rule.point_tolerance = POINT_TOLERANCE;
        if (known && known->better == BETTER_NEITHER)
            rule.excuse = "the figure varies, and neither way is better";
        else if (on_cpu)
            rule.excuse = "timings on a CPU adapter follow the load of the host";
    }
    return rule;
}

void difference_excuse(struct difference *difference, const char *why)
{
    difference->change = CHANGE_EXCUSED;
    difference->excuse = why;
}

static void weigh(struct difference *difference, enum better better, double tolerance,
                  const struct series_point *before, const struct series_point *after)
{
    const double rise = after->value - before->value, size = fabs(before->value);
    const bool directed = better == BETTER_HIGHER || better == BETTER_LOWER;
    difference->tolerance =
        tolerance + MAXIMUM(before->spread, MINIMUM(after->spread, MOST_LATER_SPREAD));
    if (fabs(rise) <= tolerance * size)
        difference->change = CHANGE_SAME;
    else if (directed && (rise > 0) == (better == BETTER_HIGHER))
        difference->change = CHANGE_BETTER;
    else if (fabs(rise) <= difference->tolerance * size)
        difference_excuse(difference, "the difference is within the measured spread");
    else
        difference->change = directed ? CHANGE_WORSE : CHANGE_CHANGED;
}

/* Compares the value and each point of the series, and keeps the most serious difference. */
static void compare_figures(struct difference *difference, const struct rule *rule)
{
    const struct trait *before = difference->before, *after = difference->after;
    weigh(difference, rule->better, rule->tolerance,
          &(struct series_point){.value = before->value, .spread = before->spread},
          &(struct series_point){.value = after->value, .spread = after->spread});
    for (size_t i = 0; i < before->series.count; i++) {
        struct difference point = *difference;
        point.point_before = &before->series.points[i];
        point.point_after = series_match(&after->series, &before->series, point.point_before);
        /*
         * A timed sweep chooses its points as it goes, so one may be missing for no fault. A point
         * with no spread is a single sample, which is too noisy to compare.
         */
        if (rule->varies && (!point.point_after || point.point_before->spread == 0))
            continue;
        if (point.point_after)
            weigh(&point, rule->better, rule->point_tolerance, point.point_before,
                  point.point_after);
        else
            point.change = CHANGE_UNRESOLVED;
        if (point.change > difference->change)
            *difference = point;
    }
}

static void compare_results(struct difference *difference, const struct rule *rule)
{
    const struct trait *before = difference->before, *after = difference->after;
    const bool have_values = before->has_value && after->has_value;
    if (before->status != after->status ||
        (have_values && !same_or_both_empty(before->unit, after->unit)))
        difference->change = CHANGE_CHANGED;
    else if (before->status == TRAIT_MEASURED)
        compare_figures(difference, rule);
    else
        difference->change =
            have_values && before->value != after->value ? CHANGE_CHANGED : CHANGE_SAME;
}

/*
 * On a CPU adapter even a change of status can be noise: memory banks, for example, are found by
 * timing, so the host's load decides whether there seem to be any.
 */
static bool could_be_noise(const struct trait *before, const struct trait *after, bool on_cpu)
{
    if (!after || !trait_is_decided(before) || before->status == TRAIT_VIOLATED)
        return false;
    return on_cpu || !trait_is_decided(after) || before->status == after->status;
}

struct difference difference_of(const struct trait *before, const struct trait *after, bool on_cpu,
                                const struct expectation *expectation)
{
    const struct trait *either = before ? before : after;
    struct difference difference = {.name = either->name, .before = before, .after = after};
    /* Nothing excuses an error or a new violation. */
    if (has_status(after, TRAIT_ERROR) ||
        (has_status(after, TRAIT_VIOLATED) && !has_status(before, TRAIT_VIOLATED))) {
        difference.change = after->status == TRAIT_ERROR ? CHANGE_ERROR : CHANGE_CHANGED;
        return difference;
    }

    const struct rule rule = rule_for(either, on_cpu, expectation);
    if (!after)
        difference.change = CHANGE_MISSING;
    else if (trait_is_decided(before) && trait_is_decided(after))
        compare_results(&difference, &rule);
    else if (trait_is_decided(after))
        difference.change = CHANGE_NEW;
    else if (trait_is_decided(before))
        difference.change = CHANGE_UNRESOLVED;
    else if (after->status != TRAIT_SKIPPED || (before && before->status != TRAIT_SKIPPED))
        difference_excuse(&difference, "neither run has a result");

    if (expectation->skip && change_fails(difference.change)) {
        difference_excuse(&difference, "the expectations skip it");
        difference.reason = expectation->reason;
    } else if (rule.excuse && difference.change >= CHANGE_BETTER &&
               could_be_noise(before, after, on_cpu)) {
        difference_excuse(&difference, rule.excuse);
    } else if (difference.change == CHANGE_UNRESOLVED && rule.better != BETTER_HOLDS &&
               before->status == TRAIT_UNSUPPORTED && after->status == TRAIT_INCONCLUSIVE) {
        difference_excuse(&difference, "neither run has a figure");
    }
    return difference;
}
