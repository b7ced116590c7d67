#include "fleet/cell.h"

#include "base/alloc.h"
#include "base/sorted.h"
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

/* `outward` is 1 at the high end, and -1 at the low one. */
static void name_figure(struct extreme *end, double outward, struct named_figure figure,
                        struct arena *arena)
{
    if (end->named_count < EXTREME_MOST_NAMES)
        end->named = arena_grow(arena, end->named, end->named_count++, sizeof figure);
    else if (outward * figure.value <= outward * end->named[end->named_count - 1].value)
        return;
    size_t place = end->named_count - 1;
    for (; place && outward * figure.value > outward * end->named[place - 1].value; place--)
        end->named[place] = end->named[place - 1];
    end->named[place] = figure;
}

void cell_add_figure(struct cell *cell, double value, const char *machine, struct arena *arena)
{
    if (!cell->figures)
        cell->figures = arena_alloc(arena, 1, sizeof *cell->figures);
    struct figures *figures = cell->figures;
    if (!figures->count)
        figures->median = figures->usual = figures->low = figures->high = value;
    if (figures->kept || value != figures->median) {
        for (size_t i = figures->kept ? figures->count : 0; i < figures->count; i++)
            keep_figure(figures, i, figures->median, arena);
        keep_figure(figures, figures->count, value, arena);
    }
    figures->low = MINIMUM(figures->low, value);
    figures->high = MAXIMUM(figures->high, value);
    if (machine) {
        name_figure(&figures->lowest, -1, (struct named_figure){value, machine}, arena);
        name_figure(&figures->highest, 1, (struct named_figure){value, machine}, arena);
    }
    figures->count++;
}

static bool differs(const struct figures *figures, const struct column *column, double from,
                    double other)
{
    /* The tiny spread makes difference_of() treat a trait that the catalogue lacks as a timing. */
    const struct trait usual = {.name = column->name,
                                .status = TRAIT_MEASURED,
                                .has_value = true,
                                .value = from,
                                .spread = DBL_MIN};
    struct trait compared = usual;
    compared.value = other;
    const enum change change =
        difference_of(&usual, &compared, figures->on_cpu, &(struct expectation){0}).change;
    return change == CHANGE_BETTER || change_fails(change);
}

bool figures_differ(const struct figures *figures, const struct column *column, double other)
{
    return differs(figures, column, figures->median, other);
}

/*
 * Outliers are counted from the median. If the median itself is clearly worse than the best tenth,
 * most adapters are slow, so they are counted from that tenth instead.
 */
static void find_outliers(struct figures *figures, const struct column *column,
                          const double *sorted)
{
    const size_t last = figures->count - 1;
    const enum better better = column->declared ? column->declared->better : BETTER_NEITHER;
    const double good = better == BETTER_HIGHER  ? sorted[last - last / 10]
                        : better == BETTER_LOWER ? sorted[last / 10]
                                                 : figures->median;
    figures->usual = differs(figures, column, good, figures->median) ? good : figures->median;
    size_t *low = &figures->lowest.outliers, *high = &figures->highest.outliers;
    while (*low < last && differs(figures, column, figures->usual, sorted[*low]))
        ++*low;
    while (*high < last && differs(figures, column, figures->usual, sorted[last - *high]))
        ++*high;
}

void cell_close(struct cell *cell, const struct column *column, bool on_cpu)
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
    find_outliers(figures, column, values);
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

bool share_is_gap(const struct share *share, const struct column *column)
{
    return column->advice ? share->outcome == ANSWER_UNKNOWN
                          : share->outcome == TRAIT_SKIPPED || share->outcome == TRAIT_INCONCLUSIVE;
}

const struct share *cell_norm(const struct cell *cell, const struct column *column)
{
    const struct share *norm = NULL;
    for (const struct share *share = cell->shares; share; share = share->next) {
        if (share_is_gap(share, column))
            continue;
        const int milder = norm ? gravity(norm, column) - gravity(share, column) : 1;
        if (milder > 0 || (milder == 0 && share->count > norm->count))
            norm = share;
    }
    return norm;
}

bool cell_is_split(const struct cell *cell, const struct column *column)
{
    size_t results = 0;
    for (const struct share *share = cell->shares; share; share = share->next)
        results += !share_is_gap(share, column);
    const struct figures *figures = cell->figures;
    return results > 1 || (figures && (figures->lowest.outliers || figures->highest.outliers));
}
