/* A list of runs, written as they come. */
#pragma once

#include "report/report.h"
#include "terminal/terminal.h"

/* Set `terminal` and `json`, and leave the rest zero. */
struct history {
    struct terminal terminal;
    bool json;
    size_t count;
};

/* Reads no measured trait. `origin` is null for a run of this machine. */
void history_add(struct history *history, const struct report *report, const char *origin);
void history_end(const struct history *history);
