/*
 * A cell sums up what many adapters say of one trait or one advice. It has a share for each
 * outcome, which counts the adapters that had it, and the figures that they measured.
 */
#pragma once

#include "advice/advice.h"
#include "probes/catalogue.h"

/* An advice or a trait. */
struct column {
    size_t index;
    const char *name;
    const struct advice *advice;              /* null for a trait */
    const struct trait_declaration *declared; /* null for an advice, or a trait that is not known */
    const char *unit;
};

enum { SHARE_MOST_NAMES = 5, EXTREME_MOST_NAMES = 10 };

/* The adapters that had one outcome. */
struct share {
    unsigned outcome; /* an enum answer or an enum trait_status, by the column */
    size_t count;
    struct share *next;
    const char *machines[]; /* the first SHARE_MOST_NAMES, if they were added with names */
};

/* The lowest or the highest figures of a cell. */
struct extreme {
    /* The EXTREME_MOST_NAMES furthest out, in that order, if they were added with names. */
    struct named_figure {
        double value;
        const char *machine;
    } * named;
    size_t named_count;
    size_t outliers; /* how many figures on this side differ from the usual one */
};

struct figures {
    size_t count;
    double low, high;
    struct extreme lowest, highest;
    double median;             /* cell_close() sets this and `usual` */
    double usual;              /* what a healthy adapter gives: the median, unless most are slow */
    struct kept_figures *kept; /* null while all are the same */
    bool on_cpu;
};

/* A zeroed cell is empty. */
struct cell {
    struct share *shares;
    struct figures *figures; /* null unless a figure that is not noisy was added */
};

/* These borrow the machine's name. Within one cell, give a name every time or never. */
void cell_add_outcome(struct cell *cell, unsigned outcome, const char *machine,
                      struct arena *arena);
void cell_add_figure(struct cell *cell, double value, const char *machine, struct arena *arena);

/* Call once, after the last is added. */
void cell_close(struct cell *cell, const struct column *column, bool on_cpu);

/* The share that speaks for a cell: the worst answer, a violation, an error, or else the commonest
 * status. Null for an empty cell. */
const struct share *cell_leader(const struct cell *cell, const struct column *column);

/* Whether a share stands for the lack of a result: unknown, skipped or inconclusive. */
bool share_is_gap(const struct share *share, const struct column *column);

/*
 * The share that counts as normal, so that the others are shown as exceptions. Of the shares that
 * have a result, it is the one with the mildest outcome, and the largest if there is a tie. Null if
 * none has a result.
 */
const struct share *cell_norm(const struct cell *cell, const struct column *column);

/* Whether `other` differs from the median by the rules of a comparison of two runs. */
bool figures_differ(const struct figures *figures, const struct column *column, double other);

/* Whether its adapters' results disagree, in outcome or by an outlier. */
bool cell_is_split(const struct cell *cell, const struct column *column);
