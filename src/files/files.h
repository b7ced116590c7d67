/* The files that a command line names. */
#pragma once

#include "base/arena.h"
#include "files/json_source.h"

#include <stdint.h>
#include <stdio.h>

/* A file, or standard input for "-"; null with ERROR_INPUT. */
MUST_CHECK FILE *input_open(const char *path, struct error *error);
void input_close(FILE *stream);

/* The text of a file, or of standard input for "-", with a terminator after its `length` bytes; for
 * free(). Null with ERROR_INPUT where it cannot be read or has more than `limit` bytes. */
MUST_CHECK char *input_read(const char *path, size_t limit, size_t *length, struct error *error);

/* The same for the one JSON value in it. */
MUST_CHECK char *input_read_json(const char *path, size_t limit, enum json_origin origin,
                                 size_t *length, struct error *error);

/* What messages call that file. */
const char *input_name(const char *path);

/* A file that is replaced whole or not at all. */
struct output_file {
    FILE *stream;
    const char *name;               /* as it was given */
    const char *temporary, *target; /* null for a stream that is written in place */
    struct arena arena;
};

/* A null path or "-" is standard output. Fails with ERROR_STORAGE, leaving nothing to discard. */
MUST_CHECK bool output_file_open(struct output_file *file, const char *path, struct error *error);

/* Each of these ends the file. Discarding one that has ended does nothing. */
MUST_CHECK bool output_file_commit(struct output_file *file, struct error *error);
void output_file_discard(struct output_file *file);

/* A dangling link counts as existing, so that it gives an error and is not silently skipped. */
bool file_exists(const char *path);

/* 0 where there is no such file. */
uint64_t file_bytes(const char *path);

bool files_are_same(const char *path, const char *other_path);
