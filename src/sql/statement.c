#include "sql/statement.h"

#include <assert.h>
#include <sqlite3.h>
#include <string.h>

struct sql_value sql_integer(int64_t integer)
{
    return (struct sql_value){.kind = SQL_KIND_INTEGER, .integer = integer};
}

struct sql_value sql_text(const char *text)
{
    return (struct sql_value){
        .kind = SQL_KIND_TEXT, .bytes = text, .length = text ? strlen(text) : 0};
}

struct sql_value sql_bytes(const void *bytes, size_t length)
{
    /* SQLite and libpq both read a null pointer as NULL. */
    return (struct sql_value){
        .kind = SQL_KIND_BYTES, .bytes = length ? bytes : "", .length = length};
}

int sql_slot(struct sql_statements *statements, const char *name, struct arena *arena)
{
    int slot = 0;
    for (; statements->slots[slot].name; slot++)
        if (strcmp(statements->slots[slot].name, name) == 0)
            return slot;
    const char *heading = arena_format(arena, "-- name: %s\n", name);
    const char *start = strstr(statements->scripts[0], heading);
    start = start ? start : strstr(statements->scripts[1], heading);
    assert(start && slot < SQL_MAX_STATEMENTS - 1);
    statements->slots[slot].name = name;
    statements->slots[slot].text =
        arena_prefix(arena, start, (size_t)(strstr(start, ";\n") - start));
    return slot;
}

static int bind_value(sqlite3_stmt *statement, int place, const struct sql_value *value)
{
    if (value->kind == SQL_KIND_INTEGER)
        return sqlite3_bind_int64(statement, place, value->integer);
    if (value->kind == SQL_KIND_TEXT)
        return sqlite3_bind_text(statement, place, value->bytes, (int)value->length, SQLITE_STATIC);
    return sqlite3_bind_blob(statement, place, value->bytes, (int)value->length, SQLITE_STATIC);
}

int sql_bind(sqlite3_stmt *statement, const struct sql_value *values)
{
    int status = SQLITE_OK;
    for (int i = 0; status == SQLITE_OK && values && values[i].kind != SQL_KIND_END; i++)
        status = bind_value(statement, i + 1, &values[i]);
    return status;
}
