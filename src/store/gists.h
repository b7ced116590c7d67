/*
 * A search can meet hundreds of sets of verdicts, most of which differ only in traits that it does
 * not want. The gist of a set is the part about the wanted traits. The search's `weigh` function is
 * called once for each distinct gist, and the result is kept here.
 */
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

/*
 * `id` is the ID of a set of verdicts, negated if the set's passes do not count. The gist lasts
 * until gists_finish(). A failure is recorded in the store.
 */
const struct gist *gists_find(struct gists *gists, int64_t id);
