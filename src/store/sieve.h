/* A search can meet thousands of sets of verdicts, which mostly differ in traits that it does not
 * want. A sieve cuts each down to its gist, the wanted lines, so that each gist is weighed once. */
#pragma once

#include "base/map.h"
#include "store/database.h"
#include "store/evidence.h"

struct gist {
    const char *lines;   /* each after a line break */
    const void *weighed; /* null until the caller sets it */
};

struct sieve {
    const char *statement;
    struct wanted_line {
        const char *start;
        size_t length, at;
    } * wanted;
    size_t wanted_count;
    struct map by_id, by_lines;
    struct arena arena;
    char *text; /* the latest gist */
    size_t length, capacity;
};

/* `statement` gives the set of an ID: for each trait, a line break, its name, a space and more. */
void sieve_init(struct sieve *sieve, const char *statement, const struct evidence_search *search);
void sieve_finish(struct sieve *sieve);

/* It lasts as long as the sieve. A failure is the store's, and gives an empty gist. */
struct gist *sieve_sift(struct sieve *sieve, struct store *store, int64_t id);
