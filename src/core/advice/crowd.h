/* Pooled results as a source of answers. */
#pragma once

#include "advice/knowledge.h"
#include "advice/pooled.h"

/* All that a look-up weighs of an entry, as text that many entries share. It does not depend on
 * which advice or probes this version has, so a stored one stays right after an update. */
const char *crowd_summarise(const struct pooled *pooled, struct arena *arena);

struct weights crowd_weigh(const struct knowledge *knowledge, const char *summary);

/* Borrows `pooled`, and `repository` unless it is null, for as long as the knowledge lasts. */
struct particulars *crowd_particulars(struct knowledge *knowledge, const struct pooled *pooled,
                                      const char *repository);
