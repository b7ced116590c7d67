/* The policy worked out in advance, for a look-up that only matches fields and versions. */
#pragma once

#include "advice/figure.h"

/* A look-up has a view of a device for each set of OMITS_DRIVER and OMITS_OS. */
enum { TABLE_VIEWS = 4, GRADE_BITS = 4 };

/* A grade for each question, the first in the lowest bits. */
typedef uint64_t grade_set;

enum grade grade_in(grade_set grades, size_t question);

grade_set table_grades(const struct candidate *candidate, const struct version *version);

/* What the runs of a family, of any adapter type, make of each question. */
grade_set table_family_grades(const struct knowledge *knowledge, const struct key *key);

/* The families that say anything, each once, as keys in a fixed order. */
size_t table_families(const struct knowledge *knowledge, struct key **keys, struct arena *arena);

/* The grades from one version up to the next step's. A figure has other words in their place: for
 * each view its reading's three grades and a yes if it gives a value; and then the bits of the
 * lowest, the highest and the latest value. */
struct step {
    uint64_t from; /* an order, or one above it; the first step's is zero, which is no version */
    grade_set grades[TABLE_VIEWS];
};

struct step_list {
    struct step *steps;
    size_t count;
};

/* Neighbours differ. `by_name` is for a look-up that lacks the vendor's or the device's ID.
 * `reader` is null unless the knowledge is about a figure. */
struct step_list table_steps(const struct knowledge *knowledge, const struct device *device,
                             bool by_name, const struct figure_reader *reader, struct arena *arena);
