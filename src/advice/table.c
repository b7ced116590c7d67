#include "advice/table.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

struct step table_step(const struct knowledge *knowledge, const struct device *device, bool by_name,
                       const struct version *version, unsigned view_count)
{
    struct step step = {.from = version->order};
    for (unsigned lacks = 0; lacks < view_count; lacks++) {
        const struct view view = {.version = *version,
                                  .has_driver = !(lacks & TABLE_NO_DRIVER),
                                  .has_os = !(lacks & TABLE_NO_OS),
                                  .by_name = by_name};
        for (size_t i = 0; i < knowledge->question_count; i++) {
            const enum answer answer =
                trial_of_device(device, &view, knowledge->questions[i].needs).answer;
            step.yes[lacks] |= (uint16_t)((answer == ANSWER_YES) << i);
            step.no[lacks] |= (uint16_t)((answer == ANSWER_NO) << i);
        }
    }
    return step;
}

static int compare_orders(const void *first, const void *second)
{
    const uint64_t one = *(const uint64_t *)first, other = *(const uint64_t *)second;
    return (one > other) - (one < other);
}

static bool agree(const struct step *one, const struct step *other, unsigned first_view,
                  unsigned view_count)
{
    const size_t size = view_count * sizeof *one->yes;
    return memcmp(one->yes + first_view, other->yes + first_view, size) == 0 &&
           memcmp(one->no + first_view, other->no + first_view, size) == 0;
}

static void add_step(struct step_list *list, struct step_list *exceptions, struct step step,
                     const struct key *key)
{
    const struct step *last = list->count ? &list->steps[list->count - 1] : NULL;
    if (last && last->from + 1 == step.from && agree(last, &step, 0, TABLE_NO_OS)) {
        const unsigned first_view = policy_version_shows_os(key->driver, last->from, key->os)
                                        ? TABLE_NO_OS | TABLE_NO_DRIVER
                                        : TABLE_NO_OS;
        if (!agree(last, &step, first_view, TABLE_VIEWS - first_view))
            exceptions->steps[exceptions->count++] = *last;
        step.from = last->from;
        list->count--;
    }
    if (!list->count || !agree(&list->steps[list->count - 1], &step, 0, TABLE_VIEWS))
        list->steps[list->count++] = step;
}

struct step_list table_steps(const struct knowledge *knowledge, const struct device *device,
                             bool by_name, struct arena *arena)
{
    /* An answer can change only at a version that a run or a rule names, or just after one. */
    uint64_t *orders =
        arena_alloc(arena, 2 * (1 + device->release_count + device->ruling.count), sizeof *orders);
    size_t count = 0;
    orders[count++] = 0;
    orders[count++] = 1;
    for (size_t i = 0; i < device->release_count; i++) {
        orders[count++] = device->releases[i].version.order;
        orders[count++] = device->releases[i].version.order + 1;
    }
    for (size_t i = 0; i < device->ruling.count; i++) {
        orders[count++] = device->ruling.rules[i].rule->from;
        orders[count++] = device->ruling.rules[i].rule->below;
    }
    qsort(orders, count, sizeof *orders, compare_orders);

    struct step_list list = {.steps = arena_alloc(arena, count, sizeof *list.steps)};
    struct step_list exceptions = {.steps = alloc_resize(NULL, count, sizeof *list.steps)};
    for (size_t i = 0; i < count; i++) {
        const struct version version = {.order = orders[i]};
        if (!i || orders[i] != orders[i - 1])
            add_step(&list, &exceptions,
                     table_step(knowledge, device, by_name, &version, TABLE_VIEWS), &device->key);
    }
    memcpy(list.steps + list.count, exceptions.steps, exceptions.count * sizeof *list.steps);
    list.count_with_exceptions = list.count + exceptions.count;
    free(exceptions.steps);
    return list;
}
