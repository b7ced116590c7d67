/* An adapter's traits, on the terminal. */
#pragma once

#include "report/report.h"
#include "terminal/terminal.h"

/* The headlines and whatever went wrong; with `verbose`, all there is. */
void output_trait_table(const struct terminal *terminal, const struct report *report,
                        const struct report_adapter *adapter, bool verbose);
