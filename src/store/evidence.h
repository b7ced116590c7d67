/* The saved runs as a look-up needs them: counted, and without those that something altered. */
#pragma once

#include "store/store.h"

/* Runs that agree in all of this. It lasts only for the visit. */
struct evidence {
    int64_t id;
    struct identity identity;
    const void *weighed; /* what the search's `weigh` made of their verdicts */
    enum level level;
    bool imported;
    uint64_t runs;
};

struct evidence_search {
    enum {
        EVIDENCE_ALL,
        EVIDENCE_BY_IDS,
        EVIDENCE_BY_NAME,
        EVIDENCE_BY_NAME_START,
        EVIDENCE_OF_FAMILIES, /* of a vendor: over all devices, versions and levels, with no ID */
    } kind;
    uint32_t vendor, device;
    const char *name;          /* in any letter case, and with any spaces after it */
    const char *const *traits; /* the only ones whose verdicts are wanted */
    size_t trait_count;
    /* One of these is called for each distinct set of those verdicts, and gives no null. */
    void *(*weigh)(void *context, const struct report_adapter *verdicts); /* no measured traits */
    void *(*weigh_pooled)(void *context, const char *summary);
    void *context; /* for those and for the visitors */
};

typedef void evidence_visitor(void *context, const struct evidence *evidence);

/* All reading of evidence stands between these two, and sees the database at one moment. The
 * second gives the first failure; until then, a failure reads as no evidence. */
void evidence_begin(struct store *store);
MUST_CHECK bool evidence_end(struct store *store, struct error *error);

void evidence_each(struct store *store, const struct evidence_search *search,
                   evidence_visitor *visit);

/* Loads those traits of the latest of those runs into a zeroed report, and gives its adapter there,
 * or null. `first_run_at` is in the report's arena. */
const struct report_adapter *evidence_last_run(struct store *store, int64_t id,
                                               const char *const *traits, size_t trait_count,
                                               struct report *report, const char **first_run_at);

/* Both arguments last only for the visit. */
typedef void alteration_visitor(void *context, const struct identity *identity,
                                const struct name_list *altered_by);

/* For a search by IDs or by name. An identity that has an unaltered run is visited with an empty
 * list, and any other with each list of what altered its runs. */
void evidence_each_alteration(struct store *store, const struct evidence_search *search,
                              alteration_visitor *visit);

/* An entry of a synced snapshot, as snapshots_add_entry() took it. It lasts only for the visit. */
struct pooled_evidence {
    int64_t id;
    struct identity identity;
    const void *weighed; /* what `weigh_pooled` made of its summary */
    uint64_t reports;
};

typedef void pooled_visitor(void *context, const struct pooled_evidence *evidence);

void evidence_each_pooled(struct store *store, const struct evidence_search *search,
                          pooled_visitor *visit);

/* Its details, and the URL that it came from, in `arena`; or null. */
const char *evidence_pooled_details(struct store *store, int64_t id, const char **repository,
                                    struct arena *arena);
