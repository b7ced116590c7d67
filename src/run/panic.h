/*
 * Reads Rust panics from a worker's output. When wgpu-native loses a device or meets another error,
 * it prints the cause and aborts. Only that text tells a lost GPU from an error in wgpu, or from an
 * ordinary crash.
 */
#pragma once

#include "report/trait.h"

/* A zeroed one is ready for use. */
struct panic {
    size_t matched; /* how much of the words that open a panic has been seen */
    char text[400]; /* what followed them */
    size_t length;
};

/* Takes a worker's output, in pieces of any size. */
void panic_read(struct panic *panic, const char *bytes, size_t length);

/* If there was a panic, replaces the failure and the reason of the crash that followed it. */
void panic_explain(const struct panic *panic, enum failure *failure, const char **reason,
                   struct arena *arena);
