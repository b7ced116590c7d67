/* The suite format of schema/litmus.schema.json. */
#pragma once

#include "litmus/checker.h"
#include "text/json_read.h"
#include "text/json_write.h"

struct litmus_named_test {
    const char *id; /* from a file, so not yet safe for a terminal */
    struct litmus_test test;
};

struct litmus_file {
    struct litmus_named_test *tests; /* in the file's order */
    size_t count;
};

/* Reads a suite into `arena` and classifies it. An error names the test and the instruction. */
MUST_CHECK bool litmus_file_from_json(const cJSON *document, struct arena *arena,
                                      struct litmus_file *file, struct error *error);

/* The members `id`, `threads` and `terminates`, into an open object. */
void litmus_write_test(struct json_writer *writer, const struct litmus_named_test *named);

/* The member `threads` of an object. If json_ok() afterwards, the program is within the limits. */
struct litmus_program litmus_read_program(const struct json *object);
void litmus_write_program(struct json_writer *writer, const struct litmus_program *program);
