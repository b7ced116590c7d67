/* The cache: an ordinary report for each run on one device, in numbered places.
 *
 * A report's ID holds two hashes. The first is of its *setting*, which is the whole identity, the
 * driver's build, what altered it, and the versions of the probes. The second is a checksum of
 * the report's text. */
#pragma once

#include "ask/asker.h"

enum { CACHE_MAX_RUNS = 64, CACHE_NAME_BYTES = 64 };

struct cached_run {
    const char *text;
    struct report report; /* has one adapter, or none if it is damaged or not yet parsed */
    bool current;         /* it is of the present setting */
};

struct cache {
    const struct asker *asker;
    struct arena arena;
    uint64_t device, setting;
    struct cached_run runs[CACHE_MAX_RUNS];
    size_t count;
    const char *overrides; /* the text of the file, or null */
    uint64_t contents;     /* a hash of all the above */
    uint64_t built_in;     /* builtin_hash(), once a memo has needed it */
};

/* Reads the texts, and parses none. */
struct cache *cache_read(const struct asker *asker);
void cache_parse(struct cache *cache);
void cache_destroy(struct cache *cache);

/* The name of a text that belongs to this device. */
void cache_name(const struct cache *cache, const char *ending, char name[CACHE_NAME_BYTES]);

/* Whether a result in a current run keeps its family from running again. */
bool cache_turns_off(const struct trait *trait);

/* The name of runs[place]. */
void cache_name_place(const struct cache *cache, size_t place, char name[CACHE_NAME_BYTES]);

/* Finds where a parsed cache should keep a new run. Gives false if it is full. */
MUST_CHECK bool cache_choose_place(const struct cache *cache, char name[CACHE_NAME_BYTES]);

/* Writes the report durably, under an ID of the cache's. */
MUST_CHECK bool cache_write(const struct cache *cache, const char *name,
                            const struct report *report);

/* Removes every run of the device. */
MUST_CHECK bool cache_clear(const struct cache *cache);
