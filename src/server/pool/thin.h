/* Makes a snapshot smaller by leaving out only what no yes and no no rests on. Anything more could
 * turn an answer to yes, since a client weighs a snapshot together with runs of its own. */
#pragma once

#include "advice/pooled.h"

/* Each leaves out what those before it do. All that strangers can add, violations apart, goes
 * before anything that a trusted key sent. */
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
