/* The supervisor, for a command that uses adapters. */
#pragma once

#include "cli/command.h"
#include "output/progress.h"
#include "run/supervisor.h"

/* Follows --deadline, --timeout and --retry-crashed. A command that runs jobs gives its progress
 * display, which must outlast the supervisor; one that only enumerates gives null. */
struct supervisor *supervise_begin(const struct arguments *arguments, struct progress *progress);

/* supervisor_enumerate(), following --runtime, --api and --adapter. */
MUST_CHECK bool supervise_enumerate(struct supervisor *supervisor,
                                    const struct arguments *arguments, struct report *report,
                                    struct error *error);

/* Call this once the results are written. Destroys the supervisor, and gives the exit code, for
 * which `error` may hold a failure of the command's own. */
int supervise_end(struct supervisor *supervisor, const struct error *error);
