/* The runs of one device, in the order of their driver versions. */
#pragma once

#include "advice/key.h"
#include "advice/version.h"
#include "advice/weights.h"

/* What a person is shown of a record. The policy does not read it. */
struct particulars {
    struct identity identity; /* of the last run; not of the crowd, whose `pooled` has it */
    const char *first_run_at, *last_run_at, *last_run_id;
    const struct trait *traits; /* of the last run; of the crowd, its figures */
    size_t trait_count;
    const struct pooled *pooled; /* of the crowd alone */
    const char *repository;      /* where that came from, or null */
};

/* Unaltered runs of one identity that agree in their source, level and verdicts; or all that a
 * repository has pooled of it. */
struct record {
    enum source source;
    enum level level;
    struct weights weights;
    uint64_t runs;
    int64_t handle;                  /* for the supplier, to find the particulars by */
    struct particulars *particulars; /* null until the supplier is asked for them */
    struct extent *extent;           /* null until its figure is read */
    /* The knowledge fills these from the identity. */
    struct key key;
    struct version version;
    const char *name;
    enum adapter_type type;
};

/* Whether it is the crowd's, or comes from a browser other than the one that asks. */
bool record_is_hearsay(const struct record *record);

struct faults {
    trait_set violated, disputed;
    trait_set untested; /* a run tried, and gave an error or was unsupported or skipped */
};

/* The records of one device at one driver version. */
struct release {
    struct version version;
    struct weights weights;
    trait_set proven; /* held at the standard level or above, and was never violated */
    struct record *records;
    size_t record_count;
    /* These spare a walk through the releases, since a table asks at each of them. */
    struct faults uncleared; /* at this order or a lower one, with no pass since */
    struct faults onward;    /* in this release or a later one */
};

struct faults release_faults(const struct release *release);
bool faults_overlap(struct faults one, struct faults other);

struct device {
    struct key key;
    enum adapter_type type;
    bool known_by_ids;        /* its IDs tell it from others without its name */
    bool vouched;             /* known by more than the word of strangers */
    trait_set held, hinted;   /* in any of its releases */
    struct release *releases; /* as version_compare() sorts them */
    size_t release_count;
};

struct device_list {
    struct device *devices; /* as key_compare() sorts them */
    size_t count;
};

/* Sorts the records, which the result borrows. */
struct device_list devices_of(struct record *records, size_t count, struct arena *arena);

/* A device's releases as they stand to one version. */
struct history {
    const struct version *version;
    const struct release *exact; /* or null */
    size_t reach;                /* how many releases are not surely later */
    struct faults uncleared;     /* at this version, or at an earlier one with no pass since */
    struct faults later;         /* at a version that may be a later one */
};

/* Borrows `version`. */
struct history device_history(const struct device *device, const struct version *version);
