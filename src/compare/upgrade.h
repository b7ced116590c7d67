/* Differences that a newer gputraits explains, where the driver is the same. */
#pragma once

#include "compare/comparison.h"

/* Excuses each such difference of the pair, whose advice has been compared already. */
void upgrade_excuse(const struct comparison *comparison, struct adapter_comparison *pair,
                    struct arena *arena);
