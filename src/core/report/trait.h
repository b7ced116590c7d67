/* One result of one probe. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is the status that claims nothing. */
enum trait_status {
    TRAIT_INCONCLUSIVE,
    TRAIT_HOLDS,
    TRAIT_VIOLATED,
    TRAIT_MEASURED,
    TRAIT_UNSUPPORTED,
    TRAIT_SKIPPED,
    TRAIT_ERROR,
};

/* Why a trait has the status TRAIT_ERROR. */
enum failure {
    FAILURE_NONE,
    FAILURE_CRASH,
    FAILURE_HANG,
    FAILURE_DEVICE_LOST,
    FAILURE_NO_TRACE,     /* a dispatch left its output untouched */
    FAILURE_WRONG_OUTPUT, /* a measuring kernel's checksum was wrong, or a record was impossible */
    FAILURE_DRIVER,       /* the driver refused a valid call */
};

enum { TRAIT_MAX_NAME = 127, SERIES_MAX_AXES = 4 };

struct series_point {
    double at[SERIES_MAX_AXES];
    double value;  /* in the trait's unit */
    double spread; /* as the trait's */
};

/* A sweep. `axes` names the coordinates in `at`, up to the first null. */
struct series {
    const char *axes[SERIES_MAX_AXES];
    struct series_point *points;
    size_t count;
};

/* Pointers are borrowed. Null or zero is "absent", except for `value`. */
struct trait {
    const char *name; /* "FAMILY.WHAT" */
    enum trait_status status;
    enum failure failure;
    uint32_t probe_version;
    bool has_value; /* always, when measured */
    bool noisy;     /* the spread is too wide for the figure to be used; `reason` says so */
    bool uncounted; /* a pass that was imported from a probe that this program did not know */
    uint64_t trials;
    double value;
    const char *unit;
    double spread;       /* of repeats: their interquartile range as a fraction of the median */
    const char *reason;  /* one sentence for a person */
    const char *witness; /* of a violation: what was seen, for a person; may have several lines */
    struct series series;
};

/* How the reason begins where a family was skipped because the journal has a mark for it. */
#define TRAIT_WENT_DOWN "the machine went down when "

/*
 * Whether the trait was skipped because the machine once went down during its family. That is no
 * evidence against the adapter, since a power cut has the same effect.
 */
bool trait_was_left_out(const struct trait *trait);

/* FAMILY.WHAT, in a-z, 0-9 and _. */
bool trait_name_is_valid(const char *name);

/* A copy that borrows from `arena` alone. */
struct trait trait_copy(const struct trait *trait, struct arena *arena);

/* Null if there is none of that name. */
const struct trait *trait_find(const struct trait *traits, size_t count, const char *name);

size_t series_axis_count(const struct series *series);
