/*
 * Reads the saved runs and the synced snapshots for a look-up. Runs that agree are counted as one
 * group. Runs in which a layer or a driver's setting altered the results are left out.
 */
#pragma once

#include "store/store.h"

/* Runs with the same identity, verdicts, level and `imported`. It lasts only for the visit. */
struct run_group {
    int64_t id;
    struct identity identity;
    const void *weighed; /* what the search's `weigh` made of their verdicts */
    enum level level;
    bool imported;
    uint64_t runs;
};

struct lookup_search {
    enum {
        LOOKUP_ALL,
        LOOKUP_BY_IDS,
        LOOKUP_BY_NAME,
        LOOKUP_BY_NAME_START,
        LOOKUP_OF_FAMILIES, /* one vendor's runs, summed over devices, versions and levels */
    } kind;
    uint32_t vendor, device;
    const char *name;          /* in any letter case, and with any spaces after it */
    const char *const *traits; /* the only ones whose verdicts are wanted */
    size_t trait_count;
    /*
     * These turn the wanted verdicts into whatever the caller needs, and must not return null.
     * `weigh` is called once for each distinct set of verdicts in the runs, and `weigh_pooled` once
     * for each distinct summary in the snapshots.
     */
    void *(*weigh)(void *context, const struct report_adapter *verdicts); /* no measured traits */
    void *(*weigh_pooled)(void *context, const char *summary);
    void *context; /* for those and for the visitors */
};

typedef void run_group_visitor(void *context, const struct run_group *runs);

/*
 * Make all the calls of one look-up between these two, so that they see the database at one moment.
 * A call that fails finds no runs, and lookup_end() reports the first failure.
 */
void lookup_begin(struct store *store);
MUST_CHECK bool lookup_end(struct store *store, struct error *error);

void lookup_each(struct store *store, const struct lookup_search *search, run_group_visitor *visit);

/*
 * Loads the named traits of the latest run in the group `id` into a zeroed report. Returns the
 * group's adapter within that report, or null on failure. `first_run_at` is set to the time of the
 * group's earliest run, in the report's arena.
 */
const struct report_adapter *lookup_last_run(struct store *store, int64_t id,
                                             const char *const *traits, size_t trait_count,
                                             struct report *report, const char **first_run_at);

/* It lasts only for the visit. */
struct sighted_trait {
    struct trait trait;
    const char *started_at;
    bool credible; /* the run's time is */
};

typedef void trait_visitor(void *context, const struct sighted_trait *sighted);

/* Visits one trait of each of those runs that has it. */
void lookup_each_trait(struct store *store, int64_t id, const char *name, trait_visitor *visit,
                       void *context);

/* Both arguments last only for the visit. */
typedef void alteration_visitor(void *context, const struct identity *identity,
                                const struct name_list *altered_by);

/*
 * The search must be by IDs or by name. An identity that has an unaltered run is visited once, with
 * an empty list. Any other is visited once for each distinct list of what altered its runs.
 */
void lookup_each_alteration(struct store *store, const struct lookup_search *search,
                            alteration_visitor *visit);

/* An entry of a synced snapshot, as snapshots_add_entry() took it. It lasts only for the visit. */
struct pooled_entry {
    int64_t id;
    struct identity identity;
    const void *weighed; /* what `weigh_pooled` made of its summary */
    uint64_t reports;
};

typedef void pooled_visitor(void *context, const struct pooled_entry *entry);

void lookup_each_pooled(struct store *store, const struct lookup_search *search,
                        pooled_visitor *visit);

/*
 * Returns the details of the entry `id` and sets its repository's URL, both in `arena`. Returns
 * null on failure.
 */
const char *lookup_pooled_details(struct store *store, int64_t id, const char **repository,
                                  struct arena *arena);
