/*
 * Escapes text for XML and Markdown, so that none of it is read as markup. As on a terminal,
 * control characters and bad UTF-8 are spelt out as \xNN. Results are in the arena.
 */
#pragma once

#include "base/arena.h"

/* The length of the character at `text[at]`, or zero if its first byte must be spelt out: it is a
 * control, is not valid, or begins what a CI service would take from a log as a command. */
size_t escape_plain_length(const char *text, size_t at, size_t length);

/* For an element, or an attribute in double quotes. */
const char *escape_xml(const char *text, struct arena *arena);

/* For a table's cell, or within a line of CommonMark. */
const char *escape_markdown(const char *text, struct arena *arena);
