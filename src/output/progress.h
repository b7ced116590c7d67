/* How far a job is, on standard error: a bar on a terminal, and a line for each step in a log. */
#pragma once

#include "terminal/terminal.h"

struct progress {
    struct terminal terminal;
    bool drawn;
};

void progress_init(struct progress *progress);

/* Says that `done` of `total` steps are over, and what is starting now. */
PRINTF_LIKE(4, 5)
void progress_step(struct progress *progress, size_t done, size_t total, const char *format, ...);

/* Takes the bar away, before other output and at the end. The next step brings it back. */
void progress_clear(struct progress *progress);
