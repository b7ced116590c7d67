/* query --probe: measures what the answers still need. */
#pragma once

#include "cli/command.h"
#include "report/adapter.h"

/* `adapter` is one of this machine's. Returns zero, or the exit code with which to stop. A probe
 * that fails is no reason to, since the answer then says so. */
int query_probe(const struct arguments *arguments, const struct adapter *adapter,
                struct error *error);
