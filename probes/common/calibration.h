/* Finds what a spin costs, so that a rig can turn its budgets into spins. */
#pragma once

#include "probes/common/rig.h"

/* Times a spin with this launch blocked, on grids that grow to its size. The first also proves
 * that a stall is noticed and that giving up reaches other workgroups. Call it before each new
 * kernel or size; false means that the launch must not run. */
MUST_CHECK bool rig_calibrate(struct rig *rig, const struct launch *launch);
