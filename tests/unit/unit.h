#pragma once

#include <check.h>
#include <stdint.h>

/* What a test that draws random numbers starts from: GPUTRAITS_SEED, or else 1. */
uint64_t test_seed(void);

/* Each test program defines this, and adds its tests to `tests`. */
void add_tests(TCase *tests);
