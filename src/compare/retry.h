/* Which differences `check` measures again before they count, and which result it keeps. */
#pragma once

#include "compare/difference.h"

/*
 * How many tries a trait may have in all. An inconclusive result gets more, because it is not
 * evidence against the adapter, and repeating it cannot produce a false pass.
 */
enum { TRIES_WHEN_WORSE = 3, TRIES_WHEN_UNRESOLVED = 30 };

/*
 * Returns how many tries the trait may have, which is 1 if another could change nothing. With
 * `for_baseline`, an inconclusive trait is tried again even if the earlier run had no result.
 */
unsigned retry_limit(const struct difference *difference, bool for_baseline);

/* What should replace `held` now that another try gave `fresh`; null if nothing should. A
 * violation or an error is always taken and never given up. Of a figure that was in doubt, the best
 * value and the best of each point are kept, since a disturbance only ever makes them worse. */
const struct trait *retry_merge(const struct trait *held, const struct trait *fresh, bool in_doubt,
                                struct arena *arena);
