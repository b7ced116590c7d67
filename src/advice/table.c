#include "advice/table.h"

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
    for (size_t i = 0; i < count; i++) {
        if (i && orders[i] == orders[i - 1])
            continue;
        const struct step step = table_step(knowledge, device, by_name,
                                            &(struct version){.order = orders[i]}, TABLE_VIEWS);
        if (!i || memcmp(step.yes, list.steps[list.count - 1].yes, sizeof step.yes) != 0 ||
            memcmp(step.no, list.steps[list.count - 1].no, sizeof step.no) != 0)
            list.steps[list.count++] = step;
    }
    return list;
}
