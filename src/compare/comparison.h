/* Two runs side by side: what `diff` shows and `check` judges. */
#pragma once

#include "advice/advice.h"
#include "compare/difference.h"

/* An answer that differs. Both are derived by this version's rules. */
struct advice_change {
    const struct adapter_comparison *pair;
    const struct advice *advice;
    enum answer before;
    struct verdict after;
};

struct adapter_comparison {
    const struct report_adapter *before, *after; /* if one is null, there are no differences */
    struct difference *differences;              /* one for each trait of either */
    size_t count;
    struct advice_change *advice;
    size_t advice_count;
    struct name_list notes; /* sentences on what else is not alike: the driver and settings */
};

/* It borrows from the reports and the expectations. */
struct comparison {
    struct arena arena;
    const struct report *before, *after;
    struct adapter_comparison *adapters; /* those of `before` in order, then any new ones */
    size_t adapter_count;
    struct advice_change *advice; /* of all adapters, with regressions before fixes */
    size_t advice_count;
    bool allow_device_loss;      /* the later run had that option, so a repeat needs it */
    size_t totals[CHANGE_COUNT]; /* of traits; a missing adapter counts as one that is missing */
    struct name_list notes;
};

struct comparison_params {
    const struct report *before, *after;
    const struct expectations *expectations; /* optional */
    bool pair_lone_adapters;                 /* where each run has one, whatever devices they are */
    bool allow_device_loss;
};

void comparison_init(struct comparison *comparison, const struct comparison_params *params);

/* Accepts a zeroed comparison. */
void comparison_finish(struct comparison *comparison);

/* Whether the advice rests on that trait. */
bool advice_change_needs(const struct advice_change *change, const char *trait);

/* How many differences would fail a check. */
size_t comparison_failures(const struct comparison *comparison);
