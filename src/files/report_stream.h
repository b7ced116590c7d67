/* Reads a file of any number of reports, in arrays or not, holding one at a time. */
#pragma once

#include "base/error.h"
#include "report/report.h"

#include <stdio.h>

/* The report lasts only for the call. Returning false ends the reading early, without an error. */
typedef bool report_visitor(void *context, struct report *report);

/* Fails with ERROR_INPUT at the first fault, when the reports before it have been visited. The
 * limits of json_read.h hold for each report. */
MUST_CHECK bool report_stream_each(FILE *stream, report_visitor *visit, void *context,
                                   struct error *error);
