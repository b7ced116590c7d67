/* An adapter's traits, for a terminal. */
#pragma once

#include "report/report.h"
#include "terminal/terminal.h"

/* Every trait, with its reason, witness and sweep. */
void output_trait_table(const struct terminal *terminal, const struct report *report,
                        const struct report_adapter *adapter);

/* The main figures, and the tests that failed. */
void output_trait_summary(const struct terminal *terminal, const struct report_adapter *adapter);
