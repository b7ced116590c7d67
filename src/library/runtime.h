/* What the fronts for an adapter under a runtime share. */
#pragma once

#include "ask/asker.h"

/* Fills the asker's `adapter`, `altered_by` and `build`. `runtime_build` tells apart two builds of
 * the runtime that have one version, and may be empty. */
void front_describe_runtime(struct asker *asker, const struct adapter *adapter,
                            const char *runtime_build, struct arena *arena);
