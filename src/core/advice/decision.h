/* One decision for all of an identity's candidates, with its grounds. */
#pragma once

#include "advice/policy.h"

extern const char *const match_names[MATCH_EXACT + 1];

struct decision decide(const struct candidates *candidates, const struct question *question);

/* Whether a decision rests on a record of its release. An unknown rests on all of them. */
bool decision_cites(const struct decision *decision, const struct record *record);

/* Whether it is about a browser, and is unknown for want of a run in that very one. */
bool decision_lacks_own_browser(const struct decision *decision, const struct inquiry *inquiry);
