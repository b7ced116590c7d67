/* Decides under which models a program must end. */
#pragma once

#include "base/error.h"
#include "litmus/graph.h"
#include "litmus/model.h"

struct litmus_test {
    struct litmus_program program;
    unsigned verdicts; /* LITMUS_BIT() of each model under which the program must end */
};

/* Sets the test's verdicts. Fails only on a program with more than LITMUS_MAX_STATES. */
MUST_CHECK bool litmus_classify(struct litmus_test *test, struct error *error);

/*
 * The weak and the strong verdicts, for a caller that may not need both. LITMUS_UNFAIR is among the
 * weak ones.
 */
unsigned litmus_weak_verdicts(const struct litmus_graph *graph);
unsigned litmus_strong_verdicts(const struct litmus_graph *graph);
