/* Runs as the policy sees them: for each trait that some question needs, what became of it. */
#pragma once

#include "advice/advice.h"

enum { MAX_NEEDED_TRAITS = 32, MAX_QUESTIONS = 16 };

/* Bit N stands for the knowledge's trait N. */
typedef uint32_t trait_set;

struct question {
    const char *name;
    const struct advice *advice; /* null for a single trait */
    trait_set needs, wgsl_needs; /* as its advice has them */
    bool waits;                  /* it is about code that waits for other threads */
};

static inline trait_set question_needs(const struct question *question, bool under_runtime)
{
    return under_runtime ? question->wgsl_needs : question->needs;
}

struct weights {
    trait_set holds, violated; /* as advice_weigh() has it */
    trait_set failed_to_run;   /* another error, or unsupported */
    trait_set skipped;
    /* Of the crowd alone, whose records have no one level: */
    trait_set hinted, disputed, quick_only;
};

/* In the order of precedence. */
enum source {
    SOURCE_OVERRIDE,
    SOURCE_LOCAL,
    SOURCE_IMPORTED,
    SOURCE_CROWD,
    SOURCE_BUILTIN,
    SOURCE_NONE,
};
