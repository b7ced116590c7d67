/* What a check makes of its comparison. */
#pragma once

#include "output/comparison_output.h"

/* Whether the run passes or, under `updating`, may become the baseline. `trouble` is null, or the
 * failure that has already decided against it. The text is in the comparison's arena. */
struct gate_result check_verdict(struct comparison *comparison, bool updating, const char *trouble);
