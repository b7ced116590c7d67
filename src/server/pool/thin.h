/* Makes a snapshot smaller by leaving out only what no yes and no no rests on. Anything more could
 * turn an answer to yes, since a client weighs a snapshot together with runs of its own. */
#pragma once

#include "advice/pooled.h"

/*
 * Each level also leaves out all that the earlier ones do. Everything from untrusted keys, except
 * their violations, goes before anything from a trusted key.
 */
enum thinning {
    THINNING_NONE,
    THINNING_STRANGERS, /* untrusted errors, passes too few for a hint, and untrusted entries'
                           figures */
    THINNING_HINTS,     /* of entries in which no submitter is trusted */
    THINNING_FIGURES,
    THINNING_COUNT,
};

/* Returns whether the entry is still needed. */
bool thin(struct pooled *entry, enum thinning thinning);
