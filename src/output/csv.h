/* Reports as CSV, with a row for each adapter and trait. No text can act as a formula. */
#pragma once

#include "report/report.h"

#include <stdio.h>

extern const char csv_header[];

void csv_write_rows(FILE *stream, const struct report *report);
