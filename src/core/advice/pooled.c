#include "advice/pooled.h"

#include <string.h>

const char *const standing_names[] = {
    [STANDING_UNCONFIRMED] = "unconfirmed", [STANDING_HINT] = "hint",
    [STANDING_TRUSTED] = "trusted",         [STANDING_DISPUTED] = "disputed",
    [STANDING_VIOLATED] = "violated",
};

enum standing pooled_standing(const struct pooled_verdict *verdict)
{
    if (verdict->violations.trusted ||
        verdict->violations.untrusted >= POOLED_CONFIRMING_VIOLATIONS)
        return STANDING_VIOLATED;
    if (verdict->violations.untrusted)
        return STANDING_DISPUTED;
    if (verdict->passes.trusted)
        return STANDING_TRUSTED;
    return verdict->passes.untrusted >= POOLED_HINT_PASSES ? STANDING_HINT : STANDING_UNCONFIRMED;
}

const struct pooled_verdict *pooled_find_verdict(const struct pooled *pooled, const char *name)
{
    for (size_t i = 0; i < pooled->verdict_count; i++)
        if (strcmp(pooled->verdicts[i].name, name) == 0)
            return &pooled->verdicts[i];
    return NULL;
}

const struct pooled_figure *pooled_find_figure(const struct pooled *pooled, const char *name)
{
    for (size_t i = 0; i < pooled->figure_count; i++)
        if (strcmp(pooled->figures[i].name, name) == 0)
            return &pooled->figures[i];
    return NULL;
}
