/* Two reports of one run differ if one was exported while the run went on, or without its label. */
#pragma once

#include "report/report.h"

/* Whether `whole` says all that `part` does, and adds only what the same run could have. */
bool report_contains(const struct report *whole, const struct report *part);
