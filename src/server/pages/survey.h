/* Where some traits fail, or how devices rank on a figure, from all that the server knows. */
#pragma once

#include "server/pages/frame.h"

/* An advice, or one trait. */
struct subject {
    const char *name;
    const struct trait_declaration *declared; /* null for an advice */
    /* The traits that it rests on, as null-terminated lists: direct, then under a runtime. */
    const char *const *traits[2];
};

/* `excerpt` has every device. */
void write_survey(struct page *page, const struct subject *subject, struct excerpt *excerpt);

/* The built-in runs that failed, and the rules and published evidence that speak of it. */
void write_builtin_failures(struct page *page, const struct subject *subject);
