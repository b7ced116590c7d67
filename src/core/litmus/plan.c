#include "litmus/plan.h"

unsigned litmus_violations(unsigned verdicts, const struct litmus_result *result)
{
    unsigned models = 0;
    for (unsigned mapping = 0; mapping < MAPPING_COUNT; mapping++)
        if (result->confirmed >> mapping & 1)
            models |= litmus_models_at_stake(verdicts, mapping);
    return models;
}
