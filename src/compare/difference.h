/* How one trait differs between two runs, and whether that counts. */
#pragma once

#include "compare/expectations.h"

/* From the least serious to the most. */
enum change {
    CHANGE_UNTESTED, /* skipped in both runs */
    CHANGE_SAME,
    CHANGE_NEW, /* a first result, and not a violation */
    CHANGE_BETTER,
    CHANGE_EXCUSED,
    /* From here on, a check fails. */
    CHANGE_UNRESOLVED, /* there was a result, and the later run could not tell */
    CHANGE_WORSE,
    CHANGE_MISSING,
    CHANGE_CHANGED, /* another verdict, or another figure where neither way is better */
    CHANGE_ERROR,
    CHANGE_COUNT,
};

extern const char *const change_names[CHANGE_COUNT];

bool change_fails(enum change change);

/* It borrows from the two traits. */
struct difference {
    const char *name;
    const struct trait *before, *after; /* one may be null */
    enum change change;
    const char *excuse; /* with CHANGE_EXCUSED, a clause to follow "because" */
    const char *reason; /* the reason in the expectations file, if that is what excused it */
    double tolerance;   /* how far the figure could move, as a fraction of the earlier one */
    /* Set if a point of the series differs most. `point_after` is null if that point is missing. */
    const struct series_point *point_before, *point_after;
};

struct difference difference_of(const struct trait *before, const struct trait *after, bool on_cpu,
                                const struct expectation *expectation);

void difference_excuse(struct difference *difference, const char *why);

/* Whether a violation has become a pass. */
bool difference_is_fix(const struct difference *difference);

/* Null is the same as empty. */
bool same_or_both_empty(const char *one, const char *other);

/* Whether a trait has a result: it is not null, inconclusive, skipped or an error. */
bool trait_is_decided(const struct trait *trait);

/*
 * Finds the point of `series` that has the same coordinates as `point`, or returns null. `home` is
 * the series that `point` belongs to.
 */
const struct series_point *series_match(const struct series *series, const struct series *home,
                                        const struct series_point *point);
