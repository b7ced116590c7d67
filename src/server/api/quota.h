/* What a submission counts for against --device-quota. */
#pragma once

#include "server/api/service.h"

/*
 * Sets the change's `newcomers`, which are its adapters whose device and driver version nobody has
 * reported yet, and the `quota` that limits them.
 */
MUST_CHECK bool quota_assess(const struct service *service, const struct report *report,
                             struct change *change, struct error *error);
