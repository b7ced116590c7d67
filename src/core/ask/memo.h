/* Results that no probe will change, kept beside the cache because reading the built-in knowledge
 * takes milliseconds. Each is filed under a hash of all that it was worked out from. */
#pragma once

#include "ask/cache.h"

MUST_CHECK bool memo_find(struct cache *cache, const char *name, struct gputraits_result *result);

/* A failure to write only costs time later. */
void memo_add(struct cache *cache, const char *name, const struct gputraits_result *result);
