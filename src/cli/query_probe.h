/* query --probe: measures what the answers still need. */
#pragma once

#include "advice/figure.h"
#include "cli/command.h"
#include "report/adapter.h"

/* `adapter` is one of this machine's, and `range` may be null. Returns zero, or the exit code with
 * which to stop. A probe that fails gives zero, since the answer will tell of that. */
int query_probe(const struct arguments *arguments, const struct adapter *adapter,
                const struct range *range, struct error *error);
