/*
 * Finds JSON in a file as people save, paste and type it, and makes it fit for json_parse().
 * docs/formats.md lists the extras that are tolerated, such as comments and a log's prefixes. They
 * are overwritten with spaces, so that lines keep their numbers.
 */
#pragma once

#include "files/text_file.h"
#include "text/paste.h"

enum json_origin {
    JSON_TYPED,   /* by a person, so that a key's letter case does not count */
    JSON_REPORTS, /* each object of a top-level array is read as a value of its own */
};

struct json_source {
    size_t line; /* after json_source_find(), where the value starts */
    /* The rest is private. */
    struct text_file file;
    size_t at; /* from the file's `start` */
    size_t limit;
    enum json_origin origin;
    bool in_array, found_any;
    char prefix[PASTE_MAX_PREFIX + 1];
    size_t prefix_length;
    struct error *error;
};

/* `limit` holds for each value, and for the text between two. Clears `error`, which then keeps the
 * first ERROR_INPUT. */
void json_source_init(struct json_source *source, FILE *stream, size_t limit,
                      enum json_origin origin, struct error *error);
void json_source_finish(struct json_source *source);

/* Whether another object or array follows. A file without any JSON is an error. */
MUST_CHECK bool json_source_find(struct json_source *source);

/* The text of what was found, which lasts until the next call; null after an error. */
MUST_CHECK const char *json_source_take(struct json_source *source, size_t *length);

/* A file's only value, on the lines that it had there, for free(); or null with ERROR_INPUT. */
MUST_CHECK char *json_source_read_one(FILE *stream, size_t limit, enum json_origin origin,
                                      size_t *length, struct error *error);
