/* Text for a person, on a terminal or in a log. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdio.h>

struct terminal {
    FILE *stream;
    bool interactive; /* a line can be redrawn */
    bool colour;
    int width;
};

/* Honours NO_COLOR and TERM=dumb. */
struct terminal terminal_for(FILE *stream);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_DOUBT };

/* Prints within one line, and returns the columns used. Control characters, newlines among them,
 * bad UTF-8 and commands to a CI service are spelt out, so text from a driver or a file is safe
 * here. */
PRINTF_LIKE(3, 4)
int terminal_print(const struct terminal *terminal, enum style style, const char *format, ...);

/* Prints `text`, escaped as by terminal_print(), then pads to `width` with at least one space. */
void terminal_cell(const struct terminal *terminal, enum style style, int width, const char *text);

/*
 * Prints `text`, escaped as by terminal_print(), breaking lines between words, and ends the line.
 * The cursor must already be at column `indent`.
 */
void terminal_wrap(const struct terminal *terminal, enum style style, int indent, const char *text);

/* The same, from the start of a line. */
void terminal_paragraph(const struct terminal *terminal, enum style style, int indent,
                        const char *text);

/* A paragraph for each line of `text`. It is for text of several lines that gputraits wrote, and
 * never for a driver's. */
void terminal_lines(const struct terminal *terminal, enum style style, int indent,
                    const char *text);

/* A blank line, then a bold one. */
void terminal_heading(const struct terminal *terminal, const char *text);

void terminal_end_line(const struct terminal *terminal);

/* Prints a line of any length, escaped as by terminal_print(), and flushes it. A null byte must
 * follow the `length` bytes of `text`. */
void terminal_line(FILE *stream, const char *text, size_t length);

/* Prints "gputraits: MESSAGE" on standard error, escaped as by terminal_print(). */
PRINTF_LIKE(1, 2) void terminal_message(const char *format, ...);
