#pragma once

#include "cli/command.h"
#include "gather/gather.h"

/* gather_begin(), with the database, overrides and outlooks that the command line names. */
MUST_CHECK bool gather_by_options(struct gathering *gathering, const struct arguments *arguments,
                                  const char *subject, const struct inquiry *inquiry,
                                  struct error *error);
