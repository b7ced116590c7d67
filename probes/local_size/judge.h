/* What a headcount should record, and what is wrong with one that did not. */
#pragma once

#include "probes/common/probe.h"
#include "probes/local_size/layout.h"

enum { HEADCOUNT_STEPS = 6 };

enum load { LOAD_LIGHT, LOAD_REGISTERS, LOAD_SHARED };

struct extent {
    uint32_t along[3];
};

struct headcount_plan {
    enum load load;
    struct extent local_size, workgroups;
    uint32_t shared_words;
    const uint32_t *factors;
};

uint32_t extent_volume(struct extent extent);

/* The invocations of the whole dispatch. */
uint32_t headcount_population(const struct headcount_plan *plan);

/* Fills a record for each invocation, and one more that must stay untouched. */
void headcount_expect(const struct headcount_plan *plan, struct headcount_record *expected);

/* Null if the records are as expected. */
const char *headcount_judge(const struct headcount_plan *plan,
                            const struct headcount_record *expected,
                            const struct headcount_record *found, struct arena *arena);
