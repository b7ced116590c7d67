/* Fills a knowledge from the database and the overrides file. */
#pragma once

#include "advice/reply.h"
#include "store/lookup.h"

/* Zeroed, it means the usual places, and that no outlook is accepted. */
struct gather_params {
    const char *database, *overrides; /* paths */
    struct acceptance accept;
};

/* The overrides file that will be read, given that member of the parameters; null if none. */
const char *gather_overrides_path(const char *chosen, struct arena *arena);

struct gathering {
    struct knowledge knowledge;
    struct store *store;
    uint32_t *vendors; /* whose families have been read */
    size_t vendor_count;
};

/* Leaves the knowledge arranged, with what bears on `inquiry`, or everything for null. `subject` is
 * as for knowledge_init(). Ask about an inquiry before gather_end(). On failure there is nothing to
 * finish. */
MUST_CHECK bool gather_begin(struct gathering *gathering, const struct gather_params *params,
                             const char *subject, const struct inquiry *inquiry,
                             struct error *error);

/* Finds all that key_could_mean() allows, and perhaps more. */
struct lookup_search gather_search_for(const struct key *key, struct arena *arena);

/* Lasts until gather_end(). */
struct supplier gather_supplier(struct gathering *gathering);

/* Closes the database. Unless this succeeds, the knowledge may lack a `no`, and must not be shown.
 * Either way, knowledge_finish() is still to be called. */
MUST_CHECK bool gather_end(struct gathering *gathering, struct error *error);
