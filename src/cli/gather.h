/* Fills a knowledge from the database and the overrides that a command line names. */
#pragma once

#include "advice/reply.h"
#include "cli/command.h"
#include "store/store.h"

struct gathering {
    struct knowledge knowledge;
    struct store *store;
    uint32_t *vendors; /* whose families have been read */
    size_t vendor_count;
};

/* Leaves the knowledge arranged, with what bears on `inquiry`, or everything for null. `subject` is
 * as for knowledge_init(). Ask about an inquiry before gather_end(). On failure there is nothing to
 * finish. */
MUST_CHECK bool gather_begin(struct gathering *gathering, const struct arguments *arguments,
                             const char *subject, const struct inquiry *inquiry,
                             struct error *error);

/* Lasts until gather_end(). */
struct supplier gather_supplier(struct gathering *gathering);

/* Closes the database. Unless this succeeds, the knowledge may lack a `no`, and must not be shown.
 * Either way, knowledge_finish() is still to be called. */
MUST_CHECK bool gather_end(struct gathering *gathering, struct error *error);
