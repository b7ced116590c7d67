/* Finding banks in the times of strided loads. */
#pragma once

#include "probes/common/probe.h"

/*
 * `costs` gives the time of a load, in any unit, at each stride in words. It needs the strides 1,
 * 2, 4 and so on up to the widest, and also 3, 5, 9 and so on below the widest.
 */
struct trait banks_judge(const struct series *costs);
