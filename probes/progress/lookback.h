/* The decoupled look-back scan: whether it works, and how long it takes. */
#pragma once

#include "probes/common/campaign.h"

enum lookback_form { LOOKBACK_FENCED, LOOKBACK_PACKED, LOOKBACK_ALONE };

/* `variant` is LOOKBACK_BY_ID or LOOKBACK_BY_TICKET. */
struct campaign lookback_plan(struct probe *probe, uint32_t variant, enum lookback_form form,
                              struct competitor *competitor);

/* Times a campaign that has given `verdict`, on its last grid, beside the wait-free kernel. The
 * timed runs can worsen the verdict, so emit it afterwards. */
struct trait lookback_time(struct campaign *campaign, struct trait *verdict);
