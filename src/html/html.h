/* A writer of HTML in which only string literals are markup. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

/* A zeroed writer collects the page in `text`. With a `stream`, it writes there as it goes. */
struct html {
    FILE *stream;
    char *text;
    size_t length, capacity;
    struct arena arena; /* for temporary strings */
};

/* Writes `markup` as it is, with %s, %zu, %u, %.1f and %% replaced. Each %s is escaped, for an
 * element's text or an attribute in double quotes. Null gives nothing. Control characters and bad
 * UTF-8 are spelt out, as \x1b. A URL needs its own encoding first. */
PRINTF_LIKE(2, 3) void html_print(struct html *html, const char *markup, ...);

/* Escapes as %s does, but keeps line breaks. */
void html_lines(struct html *html, const char *text);

/* Writes markup that was built into the program, and never anything that it was given. */
void html_embedded(struct html *html, const char *markup);

/* Writes what remains to the stream, if there is one, and frees everything. */
void html_finish(struct html *html);

#define HTML_SELF_CONTAINED "img-src data:"

/* The frame of a page. Its style is inline. It may load or run only what `allowed` says, in the
 * directives of a content security policy. */
void html_begin_page(struct html *html, const char *title, const char *allowed);
void html_end_page(struct html *html);
