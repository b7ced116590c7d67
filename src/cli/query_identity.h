/* The adapter that a query is about. */
#pragma once

#include "cli/command.h"
#include "report/adapter.h"

/* From --describe, from the identity options, or else from this machine. Returns the exit code,
 * which is zero on success. The adapter borrows from `arena` and the arguments. */
int query_identity(const struct arguments *arguments, struct adapter *adapter, struct arena *arena,
                   struct error *error);
