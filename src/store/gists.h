/* A search can meet hundreds of sets of verdicts, which mostly differ in traits that it does not
 * want. A set's gist is what it says of the wanted ones, and each gist is weighed once. */
#pragma once

#include "store/database.h"
#include "store/lookup.h"

struct gist {
    const void *weighed;
    bool is_empty;
};

struct gists {
    struct store *store;
    const struct lookup_search *search;
    struct name_list relevant; /* the wanted traits, and those that can cast doubt on them */
    size_t *lengths;           /* of those names */
    struct map by_id, by_lines, by_verdicts;
    struct arena arena;
};

void gists_init(struct gists *gists, struct store *store, const struct lookup_search *search);
void gists_finish(struct gists *gists);

/* `id` is the set's, negated if its passes do not count. The gist lasts until gists_finish(). A
 * failure is the store's. */
const struct gist *gists_find(struct gists *gists, int64_t id);
