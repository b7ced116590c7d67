/* The text of a file that a person hands us: UTF-8, or UTF-16 with a byte order mark. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* UTF-16 is converted in one piece. */
enum { TEXT_FILE_MAX_UTF16_BYTES = 128 << 20 };

/* Start it with `stream` alone, and free() `text`. The text runs from `start`, which the reader
 * moves on, to `end`, where its only zero byte is. */
struct text_file {
    FILE *stream;
    char *text;
    size_t start, end, capacity;
    bool ended;
};

/* Adds text or sets `ended`, and may move `text` and `start`. Fails with ERROR_INPUT. */
MUST_CHECK bool text_file_read_more(struct text_file *file, struct error *error);

/* Whether `length` is within `limit`; if not, ERROR_INPUT. */
MUST_CHECK bool text_file_check_size(size_t length, size_t limit, struct error *error);

/* All the text, for free(); or null with ERROR_INPUT. */
MUST_CHECK char *text_file_read_all(FILE *stream, size_t limit, struct error *error);
