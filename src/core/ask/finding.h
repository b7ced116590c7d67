/* What is known of one question without probing, and what a probe should add. */
#pragma once

#include "ask/cache.h"
#include "survey/need.h"

/* A probe's reason ends with this where it needs the standard level. */
#define FINDING_LEVEL_HINT "a run at the standard level follows"

struct finding {
    struct gputraits_result result;
    struct need need; /* without what the cache has settled, or has given up on */
    /* A probe is off for a run that did not come back. Unless the reader holds the lock, that run
     * may still be going on. */
    bool marked;
    bool postponed; /* this launch has had its try, and the next may have another */
};

/* Applies the policy to a parsed cache. `name` is an advice or a trait. `range` is null, or
 * has passed range_check(). `built_in` starts zeroed, and is kept from call to call, since it is
 * slow to read. The caller finishes it. */
struct finding finding_for(const struct cache *cache, const char *name, const struct range *range,
                           struct knowledge *built_in);
