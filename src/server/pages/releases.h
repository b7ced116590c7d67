/* Naming, finding and showing a device at one driver version. */
#pragma once

#include "server/pages/frame.h"

/*
 * Finds the device whose ID is in the request's `id_parameter`, and returns its release for the
 * version in `version_parameter`, or excerpt_foremost() if no version is given. On success the
 * caller finishes `excerpt`. Otherwise this sends an error reply and returns null.
 */
const struct excerpt_release *release_find(struct exchange *exchange, const char *id_parameter,
                                           const char *version_parameter, struct excerpt *excerpt);

const char *release_version(const struct excerpt_release *release, struct arena *arena);

/* "NAME=ID&VERSION_NAME=VERSION", which release_find() reads. */
const char *release_parameters(struct page *page, const char *id_parameter, const char *id,
                               const char *version_parameter,
                               const struct excerpt_release *release);

/*
 * These open a table's row with the device's name as a link, and its identity below that. The first
 * links to a release in this repository, and the second to the look-up page.
 */
void begin_release_row(struct page *page, const char *id, const struct excerpt_release *release,
                       const struct identity *identity);
void begin_identity_row(struct page *page, const struct identity *identity);

/* "1 trusted and 4 untrusted" */
const char *words_voices(struct voices voices, struct arena *arena);

/* The same, and then "submitters". */
const char *words_submitters(struct voices voices, struct arena *arena);

/* A trait's name, as a link to what it means. */
void write_trait_link(struct html *html, const char *name);

/* What was pooled of one trait. */
void write_trait(struct html *html, const struct pooled *pooled, const char *name);

struct pooled_column {
    const char *title, *note;
    struct pooled pooled;
};

/*
 * Writes tables with a row for each trait and a column for each of `columns`: the failures, the
 * main figures, the differences, and all traits. A cell that differs from the first of its row is
 * marked.
 */
void write_trait_sections(struct html *html, const struct pooled_column *columns, size_t count);
