/* What is still to be measured on an adapter before a question about it is settled. */
#pragma once

#include "advice/reply.h"
#include "survey/schedule.h"

struct need {
    const char *traits[MAX_NEEDED_TRAITS];
    size_t count;     /* zero where no run could change the answer, or none should be made */
    enum level level; /* the lowest at which a pass would count */
};

/* `reply` is the one for those candidates, which are those of a whole identity. An outlook that is
 * accepted still leaves a need. The names are static. */
struct need need_of(const struct candidates *candidates, const struct reply *reply);

/* With their prerequisites. */
family_set need_families(const struct need *need);
