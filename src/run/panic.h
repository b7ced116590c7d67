/* wgpu-native meets a lost device, and much else, with a Rust panic: it prints the cause and
 * aborts. What it printed is all that tells a lost GPU from a fault of its own, or from a crash. */
#pragma once

#include "report/trait.h"

/* It starts as zero. */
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
