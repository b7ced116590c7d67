/* What a submission counts for against --device-quota. */
#pragma once

#include "server/api/service.h"

/* Sets the change's newcomers, and the quota that they are held to. */
MUST_CHECK bool quota_assess(const struct service *service, const struct report *report,
                             struct change *change, struct error *error);
