/* Writes JSON text in order, with no tree in between. The text is valid whatever the input: bad
 * UTF-8 becomes U+FFFD, control characters are escaped, and numbers read back the same. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroed, it writes one line with no spaces. */
struct json_writer {
    unsigned indented_depth; /* containers down to this depth get a line for each item */
    char *text;              /* terminated; null until something is written */
    size_t length, capacity;
    unsigned depth;
    bool after_item;
};

/* Frees the text, and leaves the writer ready for another document. */
void json_writer_finish(struct json_writer *writer);

/* `key` is null at the top and in an array. */
void json_begin_object(struct json_writer *writer, const char *key);
void json_end_object(struct json_writer *writer);
void json_begin_array(struct json_writer *writer, const char *key);
void json_end_array(struct json_writer *writer);

/* A null string, or a number that is not finite, writes nothing. */
void json_write_string(struct json_writer *writer, const char *key, const char *value);
void json_write_number(struct json_writer *writer, const char *key, double value);
void json_write_integer(struct json_writer *writer, const char *key, uint64_t value);
void json_write_boolean(struct json_writer *writer, const char *key, bool value);
void json_write_null(struct json_writer *writer, const char *key);
void json_write_strings(struct json_writer *writer, const char *key, const char *const *values,
                        size_t count);

/* Writes a string with any paths, UUIDs and user names removed. */
void json_write_redacted(struct json_writer *writer, const char *key, const char *value);

enum { JSON_INTEGER_SIZE = 21 };

/* The digits, in `room`. */
const char *json_format_integer(uint64_t value, char room[JSON_INTEGER_SIZE]);
