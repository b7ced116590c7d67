/* Naming, finding and showing a device at one driver version. */
#pragma once

#include "server/pages/frame.h"

/* Takes the device that a parameter names, and gives its release of the version that another names,
 * or its foremost. Where there is none, it replies, and leaves nothing to finish. */
const struct excerpt_release *release_find(struct exchange *exchange, const char *id_parameter,
                                           const char *version_parameter, struct excerpt *excerpt);

const char *release_version(const struct excerpt_release *release, struct arena *arena);

/* "NAME=ID&VERSION_NAME=VERSION", which release_find() reads. */
const char *release_parameters(struct page *page, const char *id_parameter, const char *id,
                               const char *version_parameter,
                               const struct excerpt_release *release);

/* Opens a table's row with a link by the device's name, over a line that tells it from others. The
 * first leads to a release of this repository, and the second to the look-up of any identity. */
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

/* Sections with traits down and these across: what failed, the main figures, and all. A cell that
 * differs from the first of its row is marked. */
void write_trait_sections(struct html *html, const struct pooled_column *columns, size_t count);
