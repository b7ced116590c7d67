/*
 * Passes what another process prints, such as a driver's log, on to standard error. It goes a line
 * at a time, escaped as by terminal_print(), so that it cannot command a terminal or a CI service.
 */
#pragma once

#include <stddef.h>

/* A zeroed one is ready for use. */
struct relay {
    char line[8192]; /* a longer line is broken */
    size_t length;
};

/* Takes the output in pieces of any size. */
void relay_read(struct relay *relay, const char *bytes, size_t length);
