#include "fleet/cell.h"

#include "base/alloc.h"
#include "compare/difference.h"

#include <float.h>
#include <stdlib.h>

/* A chain, since an array that doubles in an arena takes up to four times the room. */
enum { LINK_FIGURES = 7 };

struct kept_figures {
    double values[LINK_FIGURES];
    struct kept_figures *earlier;
};

void cell_add_outcome(struct cell *cell, unsigned outcome, const char *machine, struct arena *arena)
{
    struct share **place = &cell->shares;
    while (*place && (*place)->outcome != outcome)
        place = &(*place)->next;
    if (!*place)
        *place = arena_alloc(arena, 1,
                             sizeof **place + (machine ? SHARE_MOST_NAMES * sizeof machine : 0));
    struct share *share = *place;
    share->outcome = outcome;
    if (machine && share->count < SHARE_MOST_NAMES)
        share->machines[share->count] = machine;
    share->count++;
}

static void keep_figure(struct figures *figures, size_t index, double value, struct arena *arena)
{
    if (index % LINK_FIGURES == 0) {
        struct kept_figures *link = arena_alloc(arena, 1, sizeof *link);
        link->earlier = figures->kept;
        figures->kept = link;
    }
    figures->kept->values[index % LINK_FIGURES] = value;
}

void cell_add_figure(struct cell *cell, double value, const char *machine, struct arena *arena)
{
    if (!cell->figures)
        cell->figures = arena_alloc(arena, 1, sizeof *cell->figures);
    struct figures *figures = cell->figures;
    if (!figures->count)
        figures->median = value;
    if (figures->kept || value != figures->median) {
        for (size_t i = figures->kept ? figures->count : 0; i < figures->count; i++)
            keep_figure(figures, i, figures->median, arena);
        keep_figure(figures, figures->count, value, arena);
    }
    if (!figures->count || value < figures->low) {
        figures->low = value;
        figures->lowest = machine;
    }
    if (!figures->count || value > figures->high) {
        figures->high = value;
        figures->highest = machine;
    }
    figures->count++;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void cell_close(struct cell *cell, bool on_cpu)
{
    struct figures *figures = cell->figures;
    if (figures)
        figures->on_cpu = on_cpu;
    if (!figures || !figures->kept)
        return;
    const size_t count = figures->count;
    double *values = alloc_resize(NULL, count, sizeof *values);
    const struct kept_figures *link = figures->kept;
    for (size_t i = count; i--; link = i % LINK_FIGURES ? link : link->earlier)
        values[i] = link->values[i % LINK_FIGURES];
    qsort(values, count, sizeof *values, compare_numbers);
    /* Never a mean of two: a width or a size must be one that was seen. */
    figures->median = values[count / 2];
    free(values);
}

static int gravity(const struct share *share, const struct column *column)
{
    if (column->advice)
        return share->outcome == ANSWER_NO ? 2 : share->outcome == ANSWER_UNKNOWN;
    return share->outcome == TRAIT_VIOLATED ? 2 : share->outcome == TRAIT_ERROR;
}

const struct share *cell_leader(const struct cell *cell, const struct column *column)
{
    const struct share *leader = cell->shares;
    for (const struct share *share = leader; share; share = share->next) {
        const int graver = gravity(share, column) - gravity(leader, column);
        if (graver > 0 || (graver == 0 && share->count > leader->count))
            leader = share;
    }
    return leader;
}

const struct share *cell_majority(const struct cell *cell, const struct column *column)
{
    const struct share *majority = cell->shares;
    for (const struct share *share = majority; share; share = share->next)
        if (share->count > majority->count ||
            (share->count == majority->count && gravity(share, column) < gravity(majority, column)))
            majority = share;
    return majority;
}

bool figures_differ(const struct figures *figures, const struct column *column, double other)
{
    /* Any spread at all has a trait that is not in the catalogue taken for a timing. */
    const struct trait usual = {.name = column->name,
                                .status = TRAIT_MEASURED,
                                .has_value = true,
                                .value = figures->median,
                                .spread = DBL_MIN};
    struct trait compared = usual;
    compared.value = other;
    const enum change change =
        difference_of(&usual, &compared, figures->on_cpu, &(struct expectation){0}).change;
    return change == CHANGE_BETTER || change_fails(change);
}

const char *cell_outlier(const struct cell *cell, const struct column *column, double *value)
{
    const struct figures *figures = cell->figures;
    if (!figures || figures->low == figures->high)
        return NULL;
    bool low = !column->declared || column->declared->better != BETTER_LOWER;
    /* Where half or more are slow the median is too, so the better end counts as well. */
    for (int end = 0; end < 2; end++, low = !low) {
        *value = low ? figures->low : figures->high;
        if (figures_differ(figures, column, *value))
            return low ? figures->lowest : figures->highest;
    }
    return NULL;
}

bool cell_is_split(const struct cell *cell, const struct column *column)
{
    double value;
    return (cell->shares && cell->shares->next) || cell_outlier(cell, column, &value);
}
