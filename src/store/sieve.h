/* A device's runs can have a thousand outcomes, which mostly differ in traits that a search does
 * not want. A sieve cuts each down to the wanted lines, and has each such gist weighed once. */
#pragma once

#include "base/map.h"
#include "store/database.h"
#include "store/evidence.h"

struct gist {
    const void *weighed;
    bool empty;
};

struct sieve {
    const struct evidence_search *search;
    const char **starts; /* how each wanted trait's line starts */
    struct map by_outcome, by_lines;
    struct arena arena;
    char *text; /* the wanted lines of the latest outcome */
    size_t length, capacity;
};

void sieve_init(struct sieve *sieve, const struct evidence_search *search);
void sieve_finish(struct sieve *sieve);

/* It lasts as long as the sieve. A failure is the store's, and gives an empty gist. */
const struct gist *sieve_sift(struct sieve *sieve, struct store *store, int64_t outcome);
