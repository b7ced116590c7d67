/* Steps through text in which a line may have been broken anywhere. */
#pragma once

#include "report/identity.h"

#include <stddef.h>

struct span {
    const char *start, *end;
};

bool is_word_character(char character);
const char *skip_spaces(const char *at);
struct span span_trimmed(struct span span);
char *span_copy(struct span span, struct arena *arena);

/* The start of the line, or of as much of it as a log's prefix can be. */
const char *line_start(const char *text, const char *at);

/* What follows `literal` at `at`; null if it is not there, or if `at` is null. A space in it stands
 * for any amount of white space, or none. */
const char *scan_literal(const char *at, const char *literal);

/* The same for a 32-bit number, in decimal or after 0x. */
const char *scan_number(const char *at, uint32_t *value);

/* Decodes the backslash escapes of Rust's Debug output, which are nearly JSON's, in place. */
void unescape(char *text);
