/* An adapter's verdicts without their details, as databases hold them: a line of "TRAIT STATUS
 * FAILURE PROBE_VERSION" for each trait that is neither measured nor uncounted. */
#pragma once

#include "report/report.h"

const char *verdicts_format(const struct report_adapter *adapter, struct arena *arena);

/* Fills in the traits of an adapter that has none yet. Returns false if the text is malformed. */
MUST_CHECK bool verdicts_parse(const char *text, struct report_adapter *adapter,
                               struct arena *arena);
