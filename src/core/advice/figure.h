/* What the runs of one device say of a trait that is a number, and whether that lies in a range.
 * A figure, like a yes, holds only for the device and driver version where it was measured. */
#pragma once

#include "advice/policy.h"

/* Both ends count. One that is open is infinite. */
struct range {
    double lowest, highest;
};

/* The bounds as a person typed them, each of which may be null. */
struct typed_range {
    const char *is, *at_least, *at_most;
};

/* Fails with ERROR_INPUT unless `subject` is a figure and some number lies in the range. */
MUST_CHECK bool range_check(const char *subject, struct range range, struct error *error);

/* Gives a checked range in `arena`, or null where no bound was typed. */
MUST_CHECK bool range_read(const char *subject, const struct typed_range *typed,
                           const struct range **range, struct arena *arena, struct error *error);

/* As in "at least 32". */
const char *range_in_words(struct range range, struct arena *arena);

/* What some runs found. Zero is nothing. */
struct extent {
    uint64_t runs;
    double value;      /* of the latest */
    struct range seen; /* in any of them */
    char latest_at[REPORT_TIME_SIZE];
    bool doubtful; /* one cannot be believed, or too few strangers gave it */
};

/* These leave out what is not a sound measurement, and accept a null trait. */
void extent_add_run(struct extent *extent, const struct trait *trait, const char *started_at);
void extent_add_pooled(struct extent *extent, const struct pooled *pooled, const char *name);

/* Gives what a record that was added without particulars holds. */
struct supplier {
    /* Null on failure. */
    struct particulars *(*particulars)(void *context, const struct record *record);
    /* Adds the knowledge's figure from all of its runs. Optional where particulars have them all.
     */
    void (*add_runs)(void *context, const struct record *record, struct extent *extent);
    void *context;
};

/* Keeps them in the record. Null on failure. The supplier may be null if every record has them. */
const struct particulars *record_particulars(struct record *record,
                                             const struct supplier *supplier);

enum figure_kind {
    FIGURE_NONE,       /* a verdict, an advice, or no known name */
    FIGURE_OF_DEVICE,  /* a width or a limit, which the device and its driver settle */
    FIGURE_OF_MACHINE, /* a timing, or what follows from the cores that happen to be free */
};

enum figure_kind figure_kind_of(const char *name);

/* The verdict that must not be in doubt for a figure to be relied on, or null. */
const char *figure_guard(const char *name);

/* Why a figure that lies in a range gives less than it could. */
enum doubt { DOUBT_NONE, DOUBT_GUARD, DOUBT_TROUBLE, DOUBT_UNSOUND, DOUBT_RESIDENCY };

/* How well a reading stands for the version that is asked about, from the weakest. */
enum nearness { NEAR_NONE, NEAR_OTHER_VERSION, NEAR_CROWD, NEAR_OWN };

/* The figure of one candidate at one version, graded for any range. */
struct reading {
    struct extent extent;
    enum nearness nearness;
    bool gives_value; /* it is surely of this device at this version, or another is accepted */
    enum grade inside, astride, outside; /* by where all that was seen lies */
    enum basis basis;                    /* of any grade that is not a measured yes or no */
    enum doubt doubt;
    const struct release *release;
    struct record *record; /* which has the latest of those runs */
};

/* What the knowledge's figure is read with. Extents are kept in the records, and put in `arena`. */
struct figure_reader {
    const struct supplier *supplier;
    struct arena *arena;
    bool elsewhere; /* the answer is for other machines than this */
};

struct reading figure_read(const struct figure_reader *reader, const struct candidate *candidate,
                           const struct history *history);

/* Whether nothing speaks against the guard, so that a figure from elsewhere may be likely. */
bool figure_guard_allows(const struct candidate *candidate, const struct history *history);

enum grade reading_grade(const struct reading *reading, struct range range);
