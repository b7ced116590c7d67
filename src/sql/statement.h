/* Statements that are asked for by name, and the values that go into and come out of them. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { SQL_MAX_STATEMENTS = 64 };

/* A parameter or a column. Lists of them end at SQL_KIND_END. */
struct sql_value {
    enum { SQL_KIND_END, SQL_KIND_INTEGER, SQL_KIND_TEXT, SQL_KIND_BYTES } kind;
    int64_t integer;
    const char *bytes; /* terminated, if it is text */
    size_t length;
};

struct sql_value sql_integer(int64_t integer);
struct sql_value sql_text(const char *text); /* null is NULL */
struct sql_value sql_bytes(const void *bytes, size_t length);

#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {.kind = SQL_KIND_END}})

/* In a script, each statement follows a line "-- name: NAME" and ends with a semicolon at the end
 * of a line. */
struct sql_statements {
    const char *scripts[2]; /* the first that has a name gives its statement */
    struct {
        const char *name, *text;
    } slots[SQL_MAX_STATEMENTS];
};

/*
 * Returns the slot of the named statement, which must be in one of the scripts. The slot never
 * changes, so a caller can use it to keep prepared statements. `name` is borrowed.
 */
int sql_slot(struct sql_statements *statements, const char *name, struct arena *arena);

struct sqlite3_stmt;

/* `values` may be null, and their bytes are borrowed until the last row is read. Returns SQLite's
 * status. */
int sql_bind(struct sqlite3_stmt *statement, const struct sql_value *values);
