/* What a suite did on one adapter. */
#pragma once

#include "litmus/plan.h"
#include "litmus/suite_json.h"
#include "report/identity.h"

struct litmus_scorecard {
    const struct identity *identity;
    struct litmus_result *results; /* of the file's first `count` tests */
    size_t count;
    const char *unfinished; /* why the other tests were not run; null if all were */
};
