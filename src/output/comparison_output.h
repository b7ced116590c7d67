/* A comparison for a person, a script or a CI service. */
#pragma once

#include "compare/comparison.h"

#include <stdio.h>

/* What a check made of its comparison. */
struct gate_result {
    bool passed;
    const char *summary; /* a sentence */
    const char *trouble; /* what kept it from a full answer; may be null */
};

/* For these two, `result` is null where nothing is being judged. */
void output_comparison_text(FILE *stream, const struct comparison *comparison,
                            const struct gate_result *result);
void output_comparison_json(FILE *stream, const struct comparison *comparison,
                            const struct gate_result *result);

/* A test suite for the changed advice and the run itself, then one for each adapter, with a test
 * case for each trait. */
void output_comparison_junit(FILE *stream, const struct comparison *comparison,
                             const struct gate_result *result);

void output_comparison_markdown(FILE *stream, const struct comparison *comparison,
                                const struct gate_result *result);
