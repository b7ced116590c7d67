#include "advice/crowd.h"

#include "probes/catalogue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A summary has "\nTRAIT MARKS PASS_VERSION VIOLATION_VERSION" for each verdict. Passes and
 * violations are marked apart, so that either can be retired. */
enum { PASS_MARK, LEVEL_MARK, VIOLATION_MARK, ERROR_MARK, MARK_COUNT };

static const char standing_marks[] = {[STANDING_UNCONFIRMED] = '-',
                                      [STANDING_HINT] = 'h',
                                      [STANDING_TRUSTED] = 't',
                                      [STANDING_DISPUTED] = 'd',
                                      [STANDING_VIOLATED] = 'v'};

const char *crowd_summarise(const struct pooled *pooled, struct arena *arena)
{
    size_t size = 1;
    for (size_t i = 0; i < pooled->verdict_count; i++)
        size += strlen(pooled->verdicts[i].name) + sizeof "\n ---- 4294967295 4294967295";
    char *summary = arena_alloc(arena, size, 1);
    for (size_t i = 0, length = 0; i < pooled->verdict_count; i++) {
        const struct pooled_verdict *verdict = &pooled->verdicts[i];
        const struct pooled_verdict passes = {.passes = verdict->passes};
        const struct pooled_verdict violations = {.violations = verdict->violations};
        const char marks[MARK_COUNT + 1] = {
            [PASS_MARK] = standing_marks[pooled_standing(&passes)],
            [LEVEL_MARK] = verdict->level >= LEVEL_STANDARD ? 's' : '-',
            [VIOLATION_MARK] = standing_marks[pooled_standing(&violations)],
            [ERROR_MARK] = verdict->errors.trusted ? 'E' : '-',
        };
        length += (size_t)snprintf(summary + length, size - length, "\n%s %s %u %u", verdict->name,
                                   marks, verdict->pass_version, verdict->violation_version);
    }
    return summary;
}

static bool is_retired(const char *name, enum trait_status status, unsigned long version)
{
    return advice_is_retired(
        &(struct trait){.name = name, .status = status, .probe_version = (uint32_t)version});
}

/* What follows the trait's name on its line, or null. */
static const char *find_marks(const char *summary, const char *name)
{
    const size_t length = strlen(name);
    for (const char *found = summary; *found && (found = strstr(found + 1, name));)
        if (found[-1] == '\n' && found[length] == ' ' &&
            !memchr(found + length + 1, '\0', MARK_COUNT))
            return found + length + 1;
    return NULL;
}

struct weights crowd_weigh(const struct knowledge *knowledge, const char *summary)
{
    struct weights weights = {0};
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const char *name = knowledge->traits[i], *marks = find_marks(summary, name);
        if (!marks)
            continue;
        const trait_set bit = (trait_set)1 << i;
        char *rest;
        const unsigned long pass_version = strtoul(marks + MARK_COUNT, &rest, 10);
        /* A stored summary may have 'e', for an error that could be a stranger's. */
        if (marks[ERROR_MARK] == 'E')
            weights.failed_to_run |= bit;
        if (marks[VIOLATION_MARK] != '-' &&
            !is_retired(name, TRAIT_VIOLATED, strtoul(rest, NULL, 10))) {
            if (marks[VIOLATION_MARK] == standing_marks[STANDING_DISPUTED])
                weights.disputed |= bit;
            else
                weights.violated |= bit;
        } else if (!is_retired(name, TRAIT_HOLDS, pass_version)) {
            if (marks[PASS_MARK] == standing_marks[STANDING_TRUSTED])
                weights.holds |= bit;
            if (marks[PASS_MARK] == standing_marks[STANDING_HINT])
                weights.hinted |= bit;
            if (marks[LEVEL_MARK] == '-')
                weights.quick_only |= bit;
        }
    }
    return weights;
}

struct particulars *crowd_particulars(struct knowledge *knowledge, const struct pooled *pooled,
                                      const char *repository)
{
    struct arena *arena = &knowledge->arena;
    struct trait *traits = arena_alloc(arena, knowledge->trait_count, sizeof *traits);
    struct particulars *particulars = arena_alloc(arena, 1, sizeof *particulars);
    *particulars = (struct particulars){.first_run_at = pooled->first_run_at,
                                        .last_run_at = pooled->last_run_at,
                                        .traits = traits,
                                        .pooled = pooled,
                                        .repository = repository};
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const struct pooled_figure *figure = pooled_find_figure(pooled, knowledge->traits[i]);
        const struct trait_declaration *declared = figure ? catalogue_trait(figure->name) : NULL;
        if (declared && !is_retired(figure->name, TRAIT_MEASURED, figure->probe_version))
            traits[particulars->trait_count++] = (struct trait){.name = figure->name,
                                                                .status = TRAIT_MEASURED,
                                                                .has_value = true,
                                                                .value = figure->median,
                                                                .unit = declared->unit};
    }
    return particulars;
}
