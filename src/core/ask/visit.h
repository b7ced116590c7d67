/* One run of the probes for an ask, which becomes one report in the cache.
 *
 * The report is its own marker. Before each step it is written durably, and says that the program
 * ended in that step. If the program lives, the next writing replaces that. */
#pragma once

#include "ask/ask.h"
#include "ask/finding.h"

struct visit {
    struct ask *ask;
    const struct cache *cache; /* parsed, and read under the lock */
    const struct finding *findings;
    enum level level; /* it serves the findings that need this one */
    char *place;      /* CACHE_NAME_BYTES, which hold the report's name while it is a marker */
};

/* Why probing has to stop, if it has; or null. */
const char *ask_interruption(const struct ask *ask);

/* Gives null, or a sentence on why nothing more can be probed. */
const char *visit_make(const struct visit *visit);
