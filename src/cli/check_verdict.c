#include "cli/check_verdict.h"

#include "output/comparison_words.h"
#include "probes/catalogue.h"
#include "report/names.h"

/* Fewer trials can miss a violation that the baseline's level would show. */
static const char *lower_level(const struct comparison *comparison, struct arena *arena)
{
    const enum level before = comparison->before->level, after = comparison->after->level;
    if (after >= before)
        return NULL;
    return arena_format(arena,
                        "this run is at level %s, below the baseline's; probe with --level %s",
                        level_names[after], level_names[before]);
}

/* A layer or a setting can hide the very fault that a new driver brings. */
static const char *new_alteration(const struct comparison *comparison, struct arena *arena)
{
    for (size_t i = 0; i < comparison->adapter_count; i++) {
        const struct adapter_comparison *pair = &comparison->adapters[i];
        if (!pair->before || !pair->after)
            continue;
        const struct name_list *known = &pair->before->altered_by, *now = &pair->after->altered_by;
        for (size_t j = 0; j < now->count; j++)
            if (name_index(known->names, known->count, now->names[j]) < 0)
                return arena_format(arena,
                                    "%s altered this run and not the baseline; run without it, or "
                                    "accept it with --update",
                                    now->names[j]);
    }
    return NULL;
}

/* Whether the run lacks a result that the baseline has, and that this version could have given. */
static bool falls_short(const struct comparison *comparison)
{
    bool lacking = comparison->totals[CHANGE_UNRESOLVED] > 0;
    for (size_t i = 0; i < comparison->adapter_count; i++) {
        const struct adapter_comparison *pair = &comparison->adapters[i];
        lacking |= !pair->after;
        for (size_t j = 0; j < pair->count; j++)
            lacking |= pair->differences[j].change == CHANGE_MISSING &&
                       catalogue_trait(pair->differences[j].name);
    }
    return lacking;
}

static const char *objection(const struct comparison *comparison, bool updating)
{
    if (!falls_short(comparison))
        return !updating && comparison_failures(comparison)
                   ? "this run differs from the baseline; --update accepts it"
                   : NULL;
    if (updating)
        return "this run lacks results that the baseline has; to accept that, delete the baseline";
    const size_t *totals = comparison->totals;
    return comparison_failures(comparison) == totals[CHANGE_UNRESOLVED] + totals[CHANGE_MISSING]
               ? "this run lacks results that the baseline has"
               : "this run differs from the baseline, and lacks some of its results";
}

struct gate_result check_verdict(struct comparison *comparison, bool updating, const char *trouble)
{
    struct arena *arena = &comparison->arena;
    trouble = trouble ? arena_string(arena, trouble) : lower_level(comparison, arena);
    if (!trouble && !updating)
        trouble = new_alteration(comparison, arena);
    const char *why = trouble ? trouble : objection(comparison, updating);
    const char *totals = words_totals(comparison, arena);
    struct gate_result result = {.passed = !why, .trouble = trouble};
    if (why)
        result.summary = arena_format(arena, "Failed%s (%s): %s.",
                                      updating ? ", and left the baseline alone" : "", totals, why);
    else if (comparison->before == comparison->after)
        result.summary = "Made the baseline.";
    else
        result.summary =
            arena_format(arena, "%s (%s).", updating ? "Updated the baseline" : "Passed", totals);
    return result;
}
