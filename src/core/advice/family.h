/* Runs summed over similar devices: those of one API, driver, vendor and adapter type. */
#pragma once

#include "advice/device.h"

/* Runs, by how they went on one question. */
struct tally {
    uint64_t passed, failed;
    uint64_t hinted;    /* passed only if untrusted submitters are believed */
    uint64_t errors;    /* or disputed */
    enum source source; /* the first among those that passed */
};

struct family_runs {
    struct key key; /* only the API, the driver and the vendor count */
    enum adapter_type type;
    struct tally tallies[MAX_QUESTIONS];
};

struct family_list {
    struct family_runs *families;
    size_t count;
};

/* Whether a key says enough to have a family. */
bool family_is_named(const struct key *key);

/* Whether two keys have the same API, driver and vendor. */
bool family_is_shared(const struct key *one, const struct key *other);

/* These borrow the text of the key. */
void family_add_record(struct family_list *list, const struct question *questions,
                       size_t question_count, const struct record *record, struct arena *arena);
void family_add_runs(struct family_list *list, const struct family_runs *runs, struct arena *arena);

/* An adapter of no known type belongs with every type. A run of no known type counts against every
 * type, and for none. */
struct tally family_tally(const struct family_list *list, const struct key *key,
                          enum adapter_type type, size_t question);
