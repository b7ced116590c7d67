#include "html/chart.h"

#include "output/words.h"

#include <math.h>
#include <string.h>

/* In the units of the view box, which are about a pixel on a phone. */
static const double width = 340, plot_top = 30, plot_height = 140, letter_width = 6.6;
static const double line_height = 11;
static const double bar_height = 9, bar_pitch = 14, bar_label_height = 20, bar_value_width = 90;

enum { MOST_LABEL_BYTES = 58 };

/* Ticks stand at whole multiples of `step`, from `first` to `last`. */
struct scale {
    double step;
    int first, last;
};

static struct scale scale_of(const struct chart *chart)
{
    double low = 0, high = 0;
    for (size_t set = 0; set < chart->set_count; set++) {
        for (size_t i = 0; i < chart->step_count; i++) {
            low = fmin(low, chart->sets[set].values[i]);
            high = fmax(high, chart->sets[set].values[i]);
        }
    }
    /* Divided first, since the difference itself can overflow. */
    const double least_step = high / 5 - low / 5;
    if (least_step < 1e-300)
        return (struct scale){1, 0, 1};
    const double decade = pow(10, floor(log10(least_step))), ratio = least_step / decade;
    const double step = decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    return (struct scale){step, (int)floor(low / step), (int)ceil(high / step)};
}

/* From 0 at the first tick to 1 at the last. */
static double along(struct scale scale, double ticks)
{
    return (ticks - scale.first) / (scale.last - scale.first);
}

static const char *short_number(struct html *html, double value)
{
    return fabs(value) >= 1e7 ? arena_format(&html->arena, "%.3g", value)
                              : words_number(value, &html->arena);
}

static const char *tick_label(struct html *html, struct scale scale, int tick)
{
    return isfinite(tick * scale.step) ? short_number(html, tick * scale.step) : "";
}

static double text_width(const char *text)
{
    return letter_width * (double)strlen(text);
}

static void write_text(struct html *html, const char *kind, double x, double y, const char *text)
{
    size_t length = strlen(text);
    if (length > MOST_LABEL_BYTES) {
        for (length = MOST_LABEL_BYTES; length && (text[length] & 0xc0) == 0x80;)
            length--;
        text = arena_format(&html->arena, "%.*s…", (int)length, text);
    }
    html_print(html, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>", kind, x, y, text);
}

static void write_rule(struct html *html, const char *kind, double x, double y, double across,
                       double down)
{
    html_print(html, "<path class=\"%s\" d=\"M%.1f %.1fl%.1f %.1f\"/>", kind, x, y, across, down);
}

static void write_marker(struct html *html, size_t set, double x, double y)
{
    static const char *const shapes[CHART_MAX_SETS] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
                                                       "m-3.5-3.5h7v7h-7z", "m0-4l4 7h-8z",
                                                       "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z"};
    html_print(html, "<path d=\"M%.1f %.1f%s\"/>", x, y, shapes[set]);
}

static void write_box(struct html *html, double x0, double y0, double x1, double y1)
{
    html_print(html, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"1\"/>",
               fmin(x0, x1), fmin(y0, y1), fabs(x1 - x0), fabs(y1 - y0));
}

/* Opens the SVG group for one value, with a tooltip that shows the value. */
static void begin_datum(struct html *html, const struct chart *chart, size_t set, size_t step)
{
    html_print(html, "<g class=\"datum s%zu\"><title>%s: %s %s</title>", set, chart->steps[step],
               words_number(chart->sets[set].values[step], &html->arena), chart->unit);
}

static void begin_drawing(struct html *html, const struct chart *chart, double height)
{
    html_print(html, "<svg role=\"img\" aria-label=\"%s, in %s\" viewBox=\"0 0 %.1f %.1f\">\n",
               chart->title, chart->unit, width, height);
}

/* Where steps and values fall in a chart whose steps run across. */
struct plot {
    struct scale scale;
    double left, pitch;
};

static double plot_x(const struct plot *plot, size_t step)
{
    return plot->left + plot->pitch * ((double)step + 0.5);
}

static double plot_y(const struct plot *plot, double ticks)
{
    return plot_top + plot_height * (1 - along(plot->scale, ticks));
}

static struct plot write_axes(struct html *html, const struct chart *chart)
{
    struct plot plot = {.scale = scale_of(chart)};
    for (int tick = plot.scale.first; tick <= plot.scale.last; tick++)
        plot.left = fmax(plot.left, 8 + 1.15 * text_width(tick_label(html, plot.scale, tick)));
    plot.pitch = (width - plot.left) / (double)chart->step_count;
    write_text(html, "", 0, 10, chart->unit);
    for (int tick = plot.scale.first; tick <= plot.scale.last; tick++) {
        const double y = plot_y(&plot, tick);
        write_rule(html, tick ? "grid" : "axis", plot.left, y, width - plot.left, 0);
        write_text(html, "end", plot.left - 5, y + 4, tick_label(html, plot.scale, tick));
    }
    const double bottom = plot_top + plot_height;
    double free_from = 0;
    for (size_t i = 0; i < chart->step_count; i++) {
        const double x = plot_x(&plot, i), half = text_width(chart->steps[i]) / 2;
        if (x - half < free_from || x + half > width + 1)
            continue;
        free_from = x + half + (plot.pitch < 2 * letter_width ? 14 : 3);
        write_rule(html, "axis", x, bottom, 0, 4);
        write_text(html, "middle", x, bottom + 16, chart->steps[i]);
    }
    write_text(html, "middle", (plot.left + width) / 2, bottom + 32, chart->step_axis);
    return plot;
}

static void write_line(struct html *html, const struct chart *chart, const struct plot *plot,
                       size_t set)
{
    const double *values = chart->sets[set].values;
    html_print(html, "\n<g class=\"s%zu\"><polyline points=\"", set);
    for (size_t i = 0; i < chart->step_count; i++)
        if (!isnan(values[i]))
            html_print(html, "%.1f,%.1f ", plot_x(plot, i),
                       plot_y(plot, values[i] / plot->scale.step));
    html_print(html, "\"/></g>");
}

/* Where a value is printed: the middle of its baseline. */
struct label {
    double x, y, half_width;
};

static bool is_clear(struct label label, const struct label *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(label.x - others[i].x) < label.half_width + others[i].half_width + 2 &&
            fabs(label.y - others[i].y) < line_height)
            return false;
    return label.y < plot_top + plot_height;
}

static bool covers_a_column(const struct chart *chart, const struct plot *plot, size_t step,
                            double half_width)
{
    const double *values = chart->sets[0].values;
    return chart->kind == CHART_COLUMNS && half_width > 0.7 * plot->pitch &&
           ((step && values[step - 1] > values[step]) ||
            (step + 1 < chart->step_count && values[step + 1] > values[step]));
}

/* Each value goes above its point, or else below it. One that would cover another is left out. */
static void write_values(struct html *html, const struct chart *chart, const struct plot *plot)
{
    struct label *labels =
        arena_alloc(&html->arena, chart->step_count * chart->set_count, sizeof *labels);
    size_t count = 0;
    for (size_t i = chart->step_count; i--;) {
        for (size_t set = 0; set < chart->set_count; set++) {
            const double value = chart->sets[set].values[i];
            if (isnan(value))
                continue;
            const char *text = short_number(html, value);
            const double half = text_width(text) / 2, y = plot_y(plot, value / plot->scale.step);
            struct label label = {fmin(fmax(plot_x(plot, i), plot->left + half), width - half - 3),
                                  y - 7, half};
            if (chart->kind == CHART_LINES && !is_clear(label, labels, count))
                label.y = y + line_height + 5;
            if (!is_clear(label, labels, count) || covers_a_column(chart, plot, i, half))
                continue;
            labels[count++] = label;
            write_text(html, arena_format(&html->arena, "value middle of-s%zu", set), label.x,
                       label.y, text);
        }
    }
}

static void write_across(struct html *html, const struct chart *chart)
{
    begin_drawing(html, chart, plot_top + plot_height + 37);
    const struct plot plot = write_axes(html, chart);
    /* Backwards, so that a filled marker shows inside a hollow one at the same place. */
    for (size_t set = chart->set_count; set--;) {
        if (chart->kind == CHART_LINES)
            write_line(html, chart, &plot, set);
        for (size_t i = 0; i < chart->step_count; i++) {
            if (isnan(chart->sets[set].values[i]))
                continue;
            const double x = plot_x(&plot, i), half = 0.3 * plot.pitch;
            const double y = plot_y(&plot, chart->sets[set].values[i] / plot.scale.step);
            begin_datum(html, chart, set, i);
            if (chart->kind == CHART_LINES)
                write_marker(html, set, x, y);
            else
                write_box(html, x - half, plot_y(&plot, 0), x + half, y);
            html_print(html, "</g>");
        }
    }
    write_values(html, chart, &plot);
}

static bool is_highest(const struct chart *chart, size_t set, double value)
{
    for (size_t i = 0; i < chart->step_count; i++)
        if (chart->sets[set].values[i] > value)
            return false;
    return true;
}

static double bar_x(struct scale scale, double ticks)
{
    return 4 + (width - bar_value_width) * along(scale, ticks);
}

static void write_down(struct html *html, const struct chart *chart)
{
    const struct scale scale = scale_of(chart);
    double bottom = bar_label_height * (double)chart->step_count + 4;
    for (size_t set = 0; set < chart->set_count; set++)
        for (size_t i = 0; i < chart->step_count; i++)
            bottom += isnan(chart->sets[set].values[i]) ? 0 : bar_pitch;
    begin_drawing(html, chart, bottom + 36);
    const double zero = bar_x(scale, 0);
    double y = 0;
    for (size_t i = 0; i < chart->step_count; i++) {
        y += bar_label_height;
        write_text(html, "", 2, y - 5, chart->steps[i]);
        for (size_t set = 0; set < chart->set_count; set++) {
            const double value = chart->sets[set].values[i];
            if (isnan(value))
                continue;
            const double end = bar_x(scale, value / scale.step);
            begin_datum(html, chart, set, i);
            write_box(html, zero, y, end, y + bar_height);
            html_print(html, "</g>");
            const bool best = chart->marks_highest && is_highest(chart, set, value);
            write_text(
                html, best ? "value best" : "value", fmax(zero, end) + 5, y + bar_height,
                arena_format(&html->arena, "%s%s", short_number(html, value), best ? " best" : ""));
            y += bar_pitch;
        }
    }
    write_rule(html, "axis", bar_x(scale, scale.first), bottom, width - bar_value_width, 0);
    double free_from = 0;
    for (int tick = scale.first; tick <= scale.last; tick++) {
        const char *label = tick_label(html, scale, tick);
        const double x = bar_x(scale, tick), half = text_width(label) / 2;
        write_rule(html, "axis", x, bottom, 0, 4);
        if (x - half < free_from)
            continue;
        free_from = x + half + 3;
        write_text(html, "middle", x, bottom + 16, label);
    }
    write_text(html, "middle", (width - bar_value_width) / 2, bottom + 31, chart->unit);
}

static void write_legend(struct html *html, const struct chart *chart)
{
    html_print(html, "<div class=\"legend\">");
    for (size_t set = 0; set < chart->set_count; set++) {
        html_print(html, "<span><svg aria-hidden=\"true\" viewBox=\"0 0 30 12\"><g class=\"s%zu\">",
                   set);
        if (chart->kind == CHART_LINES) {
            html_print(html, "<polyline points=\"0,6 30,6\"/>");
            write_marker(html, set, 15, 6);
        } else {
            write_box(html, 1, 1.5, 29, 1.5 + bar_height);
        }
        html_print(html, "</g></svg>%s</span>", chart->sets[set].label);
    }
    html_print(html, "</div>");
}

void html_chart(struct html *html, const struct chart *chart)
{
    html_print(html, "<figure class=\"card\"><figcaption><h3>%s</h3><small>%s</small>",
               chart->title, chart->note);
    if (chart->caveat)
        html_print(html, "<p>%s</p>", chart->caveat);
    html_print(html, "</figcaption>");
    if (chart->kind == CHART_BARS)
        write_down(html, chart);
    else
        write_across(html, chart);
    html_print(html, "</svg>\n");
    if (chart->sets[0].label)
        write_legend(html, chart);
    html_print(html, "</figure>\n");
}
