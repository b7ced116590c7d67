/* Reports as CSV, with a row for each adapter and trait. No text can act as a formula. */
#pragma once

#include "report/report.h"

extern const char csv_header[];

/* For free(). */
char *csv_rows(const struct report *report);
