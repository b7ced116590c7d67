/* The text of a row of `outcomes`: an adapter's verdicts without their details. */
#pragma once

#include "report/report.h"

const char *outcome_format(const struct report_adapter *adapter, struct arena *arena);

/* Gives an adapter that has no traits those of the text. False where it is malformed. */
MUST_CHECK bool outcome_parse(const char *text, struct report_adapter *adapter,
                              struct arena *arena);
