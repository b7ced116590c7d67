/* Makes a snapshot smaller by leaving out only what no yes and no no rests on. Anything more could
 * turn an answer to yes, since a client weighs a snapshot together with runs of its own. */
#pragma once

#include "advice/pooled.h"

enum thinning {
    THINNING_NONE,
    THINNING_STRANGERS, /* passes too few for a hint, and figures where no submitter is trusted */
    THINNING_FIGURES,   /* those passes, and every figure */
    THINNING_COUNT,
};

/* Returns whether the entry is still needed. Its device is needed all the same, since a description
 * gets a yes only if every device that it could mean does. */
bool thin(struct pooled *entry, enum thinning thinning);
