/* What terminals, logs, web pages and word processors add to text that passes through them. */
#pragma once

#include <stddef.h>

enum { PASTE_MAX_PREFIX = 256 };

/* The length of the colour code, byte order mark, or space of any kind at `text`; or 0. */
size_t paste_blank_length(const char *text);

/* Skips any run of colour codes, byte order marks and spaces. */
const char *paste_skip_blanks(const char *text);

/* The length of the double quote at `text`, straight or curly; or 0. */
size_t paste_quote_length(const char *text);

/*
 * Returns how much of `line` repeats `prefix`, the words that a log put before an earlier line.
 * Digits may differ, as in a timestamp. If a line that is not blank lacks some of the words, they
 * were not a log's, so `*length` is shortened to leave them out. Otherwise a list's "1." would go
 * on to match the start of a number.
 */
size_t paste_prefix_length(const char *line, const char *prefix, size_t *length);

/*
 * Tidies pasted text in place. It drops invisible characters, makes all spaces plain, straightens
 * curly quotes that are not inside straight ones, and ends each line with \n.
 */
void paste_tidy(char *text);
