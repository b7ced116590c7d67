/* query --probe: measures what the answers still need. */
#pragma once

#include "advice/figure.h"
#include "cli/command.h"
#include "report/adapter.h"

/* `adapter` is one of this machine's, and `range` may be null. Returns zero, or the exit code with
 * which to stop. A probe that fails is no reason to, since the answer then says so. */
int query_probe(const struct arguments *arguments, const struct adapter *adapter,
                const struct range *range, struct error *error);
