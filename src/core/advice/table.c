#include "advice/table.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(MAX_QUESTIONS *GRADE_BITS <= 8 * sizeof(grade_set), "room for every question");

enum grade grade_in(grade_set grades, size_t question)
{
    return (enum grade)((grades >> question * GRADE_BITS) % (1 << GRADE_BITS));
}

static grade_set grades_at(const struct candidate *candidate, const struct history *history)
{
    grade_set grades = 0;
    for (size_t i = 0; i < candidate->knowledge->question_count; i++) {
        struct hearing hearing;
        policy_hear(&hearing, candidate, history, &candidate->knowledge->questions[i]);
        grades |= (grade_set)hearing.decision.grade << i * GRADE_BITS;
    }
    return grades;
}

grade_set table_grades(const struct candidate *candidate, const struct version *version)
{
    const struct history history = device_history(candidate->device, version);
    return grades_at(candidate, &history);
}

grade_set table_family_grades(const struct knowledge *knowledge, const struct key *key)
{
    grade_set grades = 0;
    for (size_t i = 0; i < knowledge->question_count; i++) {
        const struct tally tally = family_tally(&knowledge->families, key, ADAPTER_TYPE_UNKNOWN, i);
        grades |= (grade_set)policy_grade_family(knowledge, tally) << i * GRADE_BITS;
    }
    return grades;
}

static int compare_keys(const void *one, const void *other)
{
    return key_compare(one, other);
}

size_t table_families(const struct knowledge *knowledge, struct key **keys, struct arena *arena)
{
    const struct family_list *list = &knowledge->families;
    struct key *all = *keys = arena_alloc(arena, list->count, sizeof *all);
    for (size_t i = 0; i < list->count; i++) {
        const struct key *key = &list->families[i].key;
        all[i] = (struct key){.api = key->api,
                              .name = "",
                              .driver = key->driver,
                              .os = "",
                              .runtime = "",
                              .vendor = key->vendor};
    }
    qsort(all, list->count, sizeof *all, compare_keys);
    grade_set silent = 0;
    for (size_t i = 0; i < knowledge->question_count; i++)
        silent |= (grade_set)GRADE_OPEN << i * GRADE_BITS;
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if ((!count || !family_is_shared(&all[count - 1], &all[i])) &&
            table_family_grades(knowledge, &all[i]) != silent)
            all[count++] = all[i];
    return count;
}

static int compare_orders(const void *first, const void *second)
{
    const uint64_t one = *(const uint64_t *)first, other = *(const uint64_t *)second;
    return (one > other) - (one < other);
}

/* A grade can change only at a version that a run or a rule names, or just after one. `vaguest` is
 * the view that the most rules may fit. */
static size_t list_orders(const struct candidate *vaguest, uint64_t **list, struct arena *arena)
{
    const struct device *device = vaguest->device;
    uint64_t *orders = *list =
        arena_alloc(arena, 2 * (1 + device->release_count + vaguest->knowledge->relevant_count),
                    sizeof *orders);
    size_t count = 0;
    orders[count++] = 0;
    orders[count++] = 1;
    for (size_t i = 0; i < device->release_count; i++) {
        orders[count++] = device->releases[i].version.order;
        orders[count++] = device->releases[i].version.order + 1;
    }
    for (size_t kind = 0; kind < RULE_KIND_COUNT; kind++) {
        const struct fitting_list *fitting = &vaguest->fitting[kind];
        for (size_t i = 0; i < fitting->count; i++) {
            orders[count++] = fitting->rules[i].relevant->rule->from;
            orders[count++] = fitting->rules[i].relevant->rule->below;
        }
    }
    qsort(orders, count, sizeof *orders, compare_orders);
    return count;
}

static void pack_figure(const struct figure_reader *reader, const struct candidate *views,
                        const struct history *history, grade_set words[TABLE_VIEWS])
{
    struct reading reading;
    unsigned shift = 0;
    for (unsigned view = 0; view < TABLE_VIEWS; view++) {
        reading = figure_read(reader, &views[view], history);
        const enum grade grades[] = {reading.inside, reading.astride, reading.outside,
                                     reading.gives_value ? GRADE_YES : GRADE_OPEN};
        for (size_t i = 0; i < ARRAY_LENGTH(grades); i++, shift += GRADE_BITS)
            words[0] |= (grade_set)grades[i] << shift;
    }
    const struct extent *extent = &reading.extent;
    const double values[TABLE_VIEWS - 1] = {extent->seen.lowest, extent->seen.highest,
                                            extent->value};
    memcpy(words + 1, values, sizeof values);
}

struct step_list table_steps(const struct knowledge *knowledge, const struct device *device,
                             bool by_name, const struct figure_reader *reader, struct arena *arena)
{
    struct arena scratch = {0};
    struct candidate views[TABLE_VIEWS];
    for (unsigned view = 0; view < TABLE_VIEWS; view++)
        views[view] = candidate_of(knowledge, device, view | (by_name ? OMITS_IDS : 0U),
                                   ADAPTER_TYPE_UNKNOWN, &scratch);
    uint64_t *orders;
    const size_t count = list_orders(&views[OMITS_DRIVER | OMITS_OS], &orders, &scratch);
    struct step_list list = {.steps = arena_alloc(arena, count, sizeof *list.steps)};
    for (size_t i = 0; i < count; i++) {
        if (i && orders[i] == orders[i - 1])
            continue;
        const struct version version = {.order = orders[i]};
        const struct history history = device_history(device, &version);
        struct step step = {.from = orders[i]};
        if (reader)
            pack_figure(reader, views, &history, step.grades);
        for (unsigned view = 0; !reader && view < TABLE_VIEWS; view++)
            step.grades[view] = grades_at(&views[view], &history);
        if (!i || memcmp(step.grades, list.steps[list.count - 1].grades, sizeof step.grades) != 0)
            list.steps[list.count++] = step;
    }
    arena_finish(&scratch);
    return list;
}
