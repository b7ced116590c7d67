/* Charts, as inline SVG. Any finite numbers can be drawn. */
#pragma once

#include "html/html.h"

#include <stdbool.h>

enum { CHART_MAX_SETS = 4 };

enum chart_kind {
    CHART_LINES,   /* steps run across, evenly spaced */
    CHART_COLUMNS, /* the same, for one set */
    CHART_BARS,    /* steps run down, and their labels may be long; for one set or two */
};

struct chart_set {
    const char *label; /* for the legend; null for a lone set that needs no legend */
    double *values;    /* one for each step; NAN where there is none */
};

struct chart {
    enum chart_kind kind;
    bool marks_highest; /* of bars: each set's highest is called the best */
    const char *title;
    const char *note, *caveat;    /* optional: a few words, and whole sentences */
    const char *step_axis, *unit; /* the labels of the two axes */
    const char **steps;
    size_t step_count; /* at least one */
    struct chart_set sets[CHART_MAX_SETS];
    size_t set_count;
};

/* A figure, for an element of class "cards". The axis of values always includes zero. */
void html_chart(struct html *html, const struct chart *chart);
