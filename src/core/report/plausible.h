/*
 * Detects results that no probe could have given. An incoming report with such a result is refused.
 * In a report that is already stored, or is only being shown, the result is discounted, which means
 * that it reads as inconclusive.
 */
#pragma once

#include "report/report.h"

/* Fails with ERROR_INPUT, naming the field. Call it before taking a report as evidence. */
MUST_CHECK bool report_check_probed(const struct report *report, struct error *error);

/* Whether a time exists, and is not so far ahead that only a wrong clock could have given it. */
bool report_time_is_credible(const char *time);

/* Whether the trait, which is one of the adapter's, is to be discounted. */
bool trait_is_implausible(const struct trait *trait, const struct report_adapter *adapter);

/*
 * Discounts the adapter's implausible results. `every_pass` discounts all its passes too, for a run
 * that is in doubt as a whole. Returns whether anything changed.
 */
bool adapter_discount(struct report_adapter *adapter, bool every_pass);

/* Marks as uncounted each pass whose probe version is missing, or later than this program's.
 * Returns whether there was one. */
bool report_mark_unknown_passes(struct report *report);

/* A run with an impossible time loses its passes, and is dated at the start of 1970. */
void report_discount(struct report *report);
