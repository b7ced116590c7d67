/* The suite: every worthwhile program over two locations and the values 0 and 1, with one program
 * for each set of symmetric copies. */
#pragma once

#include "litmus/checker.h"

#include <stddef.h>

enum {
    LITMUS_SUITE_THREADS = 3,
    LITMUS_SUITE_INSTRUCTIONS = 4, /* in all threads together */
};

/* The tests are in the order of litmus_compare(). The caller frees `tests`. */
struct litmus_suite {
    struct litmus_test *tests;
    size_t count;
};

/* The whole suite up to the given size, which is at most the one above. */
struct litmus_suite litmus_generate(unsigned max_threads, unsigned max_instructions);

/* `per_class` distinct tests of each litmus_class, or all of a class that has fewer. A class takes
 * programs with more instructions only when those with fewer have run out, and the seed chooses
 * among those of one length. */
struct litmus_suite litmus_sample(unsigned per_class, uint64_t seed);
