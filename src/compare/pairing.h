/* Matches the adapters of one run with those of another. */
#pragma once

#include "report/report.h"

/* For each adapter of `before`, the same device in `after`, or null. The driver's version and the
 * order play no part, except that identical devices pair by PCI address, or failing that in order.
 */
const struct report_adapter **pair_adapters(const struct report *before, const struct report *after,
                                            struct arena *arena);
