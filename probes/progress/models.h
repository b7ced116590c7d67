/* The verdicts on the five weak progress models, from litmus tests. */
#pragma once

#include "probes/progress/engine.h"

enum { MODEL_ENGINES = 2 };

/* Starts compiling the engines: one for mergeable workgroups, and one for separate ones. */
void models_init(struct engine engines[MODEL_ENGINES], struct probe *probe);

/* Fills the verdicts from LITMUS_WEAK_HSA to LITMUS_WEAK_FAIR. Only those in the set `wanted` are
 * tested in full, and the others must not be used. */
void models_test(struct engine engines[MODEL_ENGINES], unsigned wanted,
                 struct trait verdicts[LITMUS_MODEL_COUNT]);
