#include "html/sweeps.h"

#include "base/sorted.h"
#include "html/chart.h"
#include "output/words.h"
#include "probes/catalogue.h"
#include "text/text.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRAITS = 2,   /* in a chart */
    MOST_POINTS = 128, /* of a trait */
    MOST_BARS = 24,
    LEAST_LINE_POINTS = 3,
    LEAST_COLUMNS = 9,
    NO_AXIS = SERIES_MAX_AXES,
};

/* A point, placed on the axes of its sweep: NAN on those that its own trait lacks. */
struct sample {
    size_t trait;
    double at[SERIES_MAX_AXES], value;
    bool on_a_line;
};

/* The traits that are drawn together. The first with the most axes names them. */
struct sweep {
    const struct trait *traits[MOST_TRAITS];
    size_t trait_count;
    const char *const *axes;
    size_t axis_count;
    bool varies[SERIES_MAX_AXES], is_switch[SERIES_MAX_AXES];
    struct sample *samples;
    size_t count;
    bool cut_short;
    struct arena *arena;
};

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool comparable(const struct trait *a, const struct trait *b)
{
    for (size_t axis = 0; axis < SERIES_MAX_AXES && a->series.axes[axis]; axis++)
        if (b->series.axes[axis] && !same_text(a->series.axes[axis], b->series.axes[axis]))
            return false;
    return strncmp(a->name, b->name, strcspn(a->name, ".") + 1) == 0 && same_text(a->unit, b->unit);
}

static bool is_swept(const struct trait *trait)
{
    return trait->series.count && trait->series.axes[0];
}

static void add_trait(struct sweep *sweep, const struct trait *trait)
{
    const size_t axis_count = series_axis_count(&trait->series);
    if (axis_count > sweep->axis_count) {
        sweep->axes = trait->series.axes;
        sweep->axis_count = axis_count;
    }
    sweep->cut_short |= trait->series.count > MOST_POINTS;
    for (size_t i = 0; i < MINIMUM(trait->series.count, MOST_POINTS); i++) {
        const struct series_point *point = &trait->series.points[i];
        struct sample sample = {.trait = sweep->trait_count, .value = point->value};
        bool finite = isfinite(point->value);
        for (size_t axis = 0; axis < SERIES_MAX_AXES; axis++) {
            sample.at[axis] = axis < axis_count ? point->at[axis] : NAN;
            finite = finite && (axis >= axis_count || isfinite(point->at[axis]));
        }
        if (!finite)
            continue;
        sweep->samples = arena_grow(sweep->arena, sweep->samples, sweep->count, sizeof sample);
        sweep->samples[sweep->count++] = sample;
    }
    sweep->traits[sweep->trait_count++] = trait;
}

static void survey_axes(struct sweep *sweep)
{
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        bool binary = true;
        for (size_t i = 0; i < sweep->count; i++) {
            const double at = sweep->samples[i].at[axis];
            sweep->varies[axis] |= !same_number(at, sweep->samples->at[axis]);
            binary = binary && (isnan(at) || at == 0 || at == 1);
        }
        sweep->is_switch[axis] = binary && sweep->varies[axis];
    }
}

/* Whether two samples differ along `free_axis` at most. */
static bool same_place(const struct sample *a, const struct sample *b, size_t free_axis)
{
    for (size_t axis = 0; axis < SERIES_MAX_AXES; axis++)
        if (axis != free_axis && !same_number(a->at[axis], b->at[axis]))
            return false;
    return true;
}

static const char *join(const char *a, const char *between, const char *b, struct arena *arena)
{
    return a && b ? arena_format(arena, "%s%s%s", a, between, b) : a ? a : b;
}

static const char *axis_words(const struct sweep *sweep, size_t axis)
{
    char *words = arena_string(sweep->arena, sweep->axes[axis]);
    for (char *next = words; (next = strchr(next, '_'));)
        *next = ' ';
    return words;
}

/* "local size 64, shared bytes 0", from the axes that vary or from the rest; null for none. */
static const char *place_words(const struct sweep *sweep, const struct sample *sample, bool varying,
                               size_t free_axis)
{
    const char *words = NULL;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        const double at = sample->at[axis];
        if (axis == free_axis || sweep->varies[axis] != varying || isnan(at))
            continue;
        const char *value = !sweep->is_switch[axis] ? words_number(at, sweep->arena)
                            : at == 1               ? "yes"
                                                    : "no";
        words = join(
            words, ", ",
            join(axis_words(sweep, axis), sweep->is_switch[axis] ? ": " : " ", value, sweep->arena),
            sweep->arena);
    }
    return words;
}

static const char *title_of(const struct trait *trait)
{
    const struct trait_declaration *declared = catalogue_trait(trait->name);
    return declared && declared->title ? declared->title : trait->name;
}

static const char *legend_of(const struct sweep *sweep, size_t trait)
{
    return sweep->trait_count > 1 ? title_of(sweep->traits[trait]) : NULL;
}

static struct chart begin_chart(const struct sweep *sweep, enum chart_kind kind)
{
    struct arena *arena = sweep->arena;
    const struct trait *first = sweep->traits[0];
    struct chart chart = {.kind = kind,
                          .unit = first->unit ? first->unit : "value",
                          .steps = arena_alloc(arena, sweep->count, sizeof *chart.steps)};
    bool noisy = false;
    for (size_t i = 0; i < sweep->trait_count; i++) {
        chart.title = join(chart.title, " vs. ", title_of(sweep->traits[i]), arena);
        noisy |= sweep->traits[i]->noisy;
    }
    const struct trait_declaration *declared = catalogue_trait(first->name);
    if (declared && (declared->better == BETTER_HIGHER || declared->better == BETTER_LOWER))
        chart.note = declared->better == BETTER_HIGHER ? "higher is better" : "lower is better";
    chart.caveat = declared ? declared->caveat : NULL;
    chart.note = join(chart.note, "; ", place_words(sweep, sweep->samples, false, NO_AXIS), arena);
    chart.note = join(chart.note, "; ", noisy ? "noisy, so only a rough guide" : NULL, arena);
    return chart;
}

static double *add_set(struct chart *chart, const struct sweep *sweep, const char *label)
{
    double *values = arena_alloc(sweep->arena, sweep->count, sizeof *values);
    for (size_t i = 0; i < sweep->count; i++)
        values[i] = NAN;
    chart->sets[chart->set_count++] = (struct chart_set){label, values};
    return values;
}

static void note_if_cut(struct chart *chart, bool cut, struct arena *arena)
{
    chart->note = join(chart->note, "; ", cut ? "the first points only" : NULL, arena);
}

static bool same_line(const struct sample *a, const struct sample *b, size_t axis)
{
    return a->trait == b->trait && same_place(a, b, axis);
}

/* Finds a sample of each line along `axis`, and returns their number; 0 if there are too many. */
static size_t find_lines(const struct sweep *sweep, size_t axis, const struct sample **lines)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const struct sample *sample = &sweep->samples[i];
        size_t earlier = 0, length = 0;
        for (size_t j = 0; j < sweep->count; j++) {
            const bool together = same_line(sample, &sweep->samples[j], axis);
            earlier += together && j < i;
            length += together;
        }
        if (earlier || length < LEAST_LINE_POINTS || isnan(sample->at[axis]))
            continue;
        if (count == CHART_MAX_SETS)
            return 0;
        lines[count++] = sample;
    }
    return count;
}

/* Fills `positions` with the places of the lines' points along `axis`, in order and once each. */
static size_t find_positions(const struct sweep *sweep, size_t axis, const struct sample **lines,
                             size_t line_count, double *positions)
{
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < sweep->count; i++)
        for (size_t line = 0; line < line_count; line++)
            if (same_line(lines[line], &sweep->samples[i], axis))
                positions[count++] = sweep->samples[i].at[axis];
    qsort(positions, count, sizeof *positions, compare_numbers);
    for (size_t i = 0; i < count; i++)
        if (!distinct || positions[i] != positions[distinct - 1])
            positions[distinct++] = positions[i];
    return distinct;
}

static bool plan_lines(struct sweep *sweep, size_t axis, struct chart *chart)
{
    struct arena *arena = sweep->arena;
    const struct sample *lines[CHART_MAX_SETS];
    const size_t line_count = sweep->varies[axis] ? find_lines(sweep, axis, lines) : 0;
    if (!line_count)
        return false;
    double *positions = arena_alloc(arena, sweep->count, sizeof *positions);
    *chart = begin_chart(sweep, CHART_LINES);
    chart->step_axis = axis_words(sweep, axis);
    if (sweep->trait_count == 1)
        chart->title = join(chart->title, " by ", chart->step_axis, arena);
    else
        chart->note = join(join("by", " ", chart->step_axis, arena), "; ", chart->note, arena);
    chart->step_count = find_positions(sweep, axis, lines, line_count, positions);
    for (size_t step = 0; step < chart->step_count; step++)
        chart->steps[step] = words_number(positions[step], arena);
    for (size_t line = 0; line < line_count; line++) {
        double *values = add_set(chart, sweep,
                                 join(legend_of(sweep, lines[line]->trait), ", ",
                                      place_words(sweep, lines[line], true, axis), arena));
        for (struct sample *sample = sweep->samples; sample < sweep->samples + sweep->count;
             sample++) {
            if (!same_line(lines[line], sample, axis))
                continue;
            const double *position = bsearch(&sample->at[axis], positions, chart->step_count,
                                             sizeof *positions, compare_numbers);
            values[position - positions] = sample->value;
            sample->on_a_line = true;
        }
    }
    if (line_count == 1 && chart->step_count >= LEAST_COLUMNS)
        chart->kind = CHART_COLUMNS;
    note_if_cut(chart, sweep->cut_short, arena);
    return true;
}

static struct chart plan_bars(const struct sweep *sweep)
{
    struct chart chart = begin_chart(sweep, CHART_BARS);
    const struct sample *rows[MOST_BARS];
    size_t row_count = 0;
    bool cut = sweep->cut_short;
    for (size_t i = 0; i < sweep->trait_count; i++)
        add_set(&chart, sweep, legend_of(sweep, i));
    for (size_t i = 0; i < sweep->count; i++) {
        const struct sample *sample = &sweep->samples[i];
        size_t row = 0;
        while (row < row_count && !same_place(rows[row], sample, NO_AXIS))
            row++;
        cut |= row == MOST_BARS;
        if (row == MOST_BARS)
            continue;
        if (row == row_count) {
            const char *place = place_words(sweep, sample, true, NO_AXIS);
            rows[row] = sample;
            chart.steps[row_count++] = place ? place : "";
        }
        assert(chart.sets[sample->trait].values);
        chart.sets[sample->trait].values[row] = sample->value;
    }
    chart.step_count = row_count;
    /* A sweep of local sizes is a search for the fastest. */
    chart.marks_highest = !cut && same_text(sweep->axes[0], "local_size_x");
    note_if_cut(&chart, cut, sweep->arena);
    return chart;
}

struct gallery {
    struct exhibit {
        struct chart chart;
        unsigned rank; /* the lowest come first */
    } * exhibits;
    size_t count;
};

enum { RANK_COUNT = 4 };

static void plan_charts(struct sweep *sweep, struct gallery *gallery)
{
    survey_axes(sweep);
    struct chart charts[SERIES_MAX_AXES];
    size_t count = 0;
    for (size_t axis = 0; axis < sweep->axis_count; axis++)
        count += plan_lines(sweep, axis, &charts[count]);
    bool as_lines = true;
    for (size_t i = 0; i < sweep->count; i++)
        as_lines = as_lines && sweep->samples[i].on_a_line;
    if (!as_lines) {
        charts[0] = plan_bars(sweep);
        count = 1;
    }
    /* Bars come last, so that the charts of a row have much the same height. */
    const struct trait_declaration *declared = catalogue_trait(sweep->traits[0]->name);
    const unsigned rank = (as_lines ? 0U : 2U) + !(declared && declared->headline);
    for (size_t i = 0; i < count; i++) {
        gallery->exhibits =
            arena_grow(sweep->arena, gallery->exhibits, gallery->count, sizeof *gallery->exhibits);
        gallery->exhibits[gallery->count++] = (struct exhibit){charts[i], rank};
    }
}

void html_sweeps(struct html *html, const struct report_adapter *adapter)
{
    struct arena arena = {0};
    struct gallery gallery = {0};
    bool *taken = arena_alloc(&arena, adapter->trait_count, sizeof *taken);
    for (size_t i = 0; i < adapter->trait_count; i++) {
        if (taken[i] || !is_swept(&adapter->traits[i]))
            continue;
        struct sweep sweep = {.arena = &arena};
        add_trait(&sweep, &adapter->traits[i]);
        for (size_t j = i + 1; j < adapter->trait_count && sweep.trait_count < MOST_TRAITS; j++) {
            const struct trait *other = &adapter->traits[j];
            if (!taken[j] && is_swept(other) && comparable(&adapter->traits[i], other)) {
                taken[j] = true;
                add_trait(&sweep, other);
            }
        }
        if (sweep.count > 1)
            plan_charts(&sweep, &gallery);
    }
    html_print(html, "<div class=\"cards\">\n");
    for (unsigned rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < gallery.count; i++)
            if (gallery.exhibits[i].rank == rank)
                html_chart(html, &gallery.exhibits[i].chart);
    html_print(html, "</div>\n");
    if (!gallery.count)
        html_print(html, "<p class=\"dim\">This report has no series to chart.</p>\n");
    arena_finish(&arena);
}
