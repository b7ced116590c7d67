/* What the entry point for one GPU API does: it describes the adapter. The rest is shared. */
#pragma once

#include "ask/asker.h"

/* Fills the asker's back end, source, adapter, `altered_by` and build, with memory of the arena,
 * which lasts as long as the handle. It runs inside alloc_guard(). Its error's message becomes the
 * reason of every answer. */
typedef bool front_function(void *context, struct asker *asker, struct arena *arena,
                            struct error *error);

/* Null if memory ran out. `options` may be null. */
struct gputraits *front_open(front_function *describe, void *context,
                             const struct gputraits_options *options);
