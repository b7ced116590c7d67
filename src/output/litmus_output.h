/* The results of `litmus run`. */
#pragma once

#include "litmus/scorecard.h"

struct litmus_run {
    const struct litmus_file *file;
    struct litmus_plan plan;
    const struct litmus_scorecard *scorecards;
    size_t scorecard_count;
};

void output_litmus_json(FILE *stream, const struct litmus_run *run);

/* The counts, and the smallest witness against each model; `verbose` adds each test that stalled.
 */
void output_litmus_text(FILE *stream, const struct litmus_run *run, bool verbose);
