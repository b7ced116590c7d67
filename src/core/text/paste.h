/* What terminals, logs, web pages and word processors add to text that passes through them. */
#pragma once

#include <stddef.h>

enum { PASTE_MAX_PREFIX = 256 };

/* The length of the colour code, byte order mark, or space of any kind at `text`; or 0. */
size_t paste_blank_length(const char *text);

/* What follows all of those. */
const char *paste_skip_blanks(const char *text);

/* The length of the double quote at `text`, straight or curly; or 0. */
size_t paste_quote_length(const char *text);

/* How much of `line` repeats the words that a log put before an earlier one, whatever their
 * digits. Words that a line of text lacks are cut from `length`: they were no log's, and a list's
 * "1." would go on to match the start of a number. */
size_t paste_prefix_length(const char *line, const char *prefix, size_t *length);

/* In place: drops what is not seen, makes spaces plain, and curly quotes outside straight ones, and
 * ends each line with \n. */
void paste_tidy(char *text);
