/* Whether this machine can repeat what a baseline saw. */
#pragma once

#include "compare/expectations.h"

/* Null, or why an adapter of `report` cannot be checked on the cores that this process may use. The
 * text is in the report's arena. */
const char *check_lacks_cores(const struct report *baseline, struct report *report,
                              const struct expectations *expectations);
