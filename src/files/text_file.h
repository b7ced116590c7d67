/* The text of a file that a person hands us: UTF-8, or UTF-16 with a byte order mark. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* UTF-16 is converted in one piece. */
enum { TEXT_FILE_MAX_UTF16_BYTES = 128 << 20 };

/*
 * Set only `stream` to begin, and free() `text` at the end. The unread text runs from `start`,
 * which the caller advances, to `end`. It is terminated there, and has no other zero byte.
 */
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
