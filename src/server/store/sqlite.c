#include "server/store/sql.h"

#include "base/alloc.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { BUSY_PAUSE_MS = 1 };

static const unsigned char dialect[] = {
#include "sqlite.sql.inc"
};

struct connection {
    sqlite3 *handle;
    int pauses_left; /* for the statement in progress */
    sqlite3_stmt *prepared[SQL_MAX_STATEMENTS];
};

static bool check(struct sql *sql, int status)
{
    const struct connection *connection = sql->connection;
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        (status == SQLITE_BUSY ? sql_give_up : sql_fail)(sql, sqlite3_errmsg(connection->handle));
    return sql_ok(sql);
}

/* SQLite's own pauses grow to 100 ms, and would miss the gaps between a busy server's commits. */
static int pause_while_busy(void *context, int pauses)
{
    (void)pauses;
    struct connection *connection = context;
    uv_sleep(BUSY_PAUSE_MS);
    return --connection->pauses_left > 0;
}

static void sqlite_connect(struct sql *sql)
{
    struct connection *connection = sql->connection = alloc_zeroed(1, sizeof *connection);
    struct arena arena = {0};
    /* So that a name such as ":memory:" or "file:x" is a file like any other. */
    const char *path = arena_format(&arena, "%s%s", *sql->address == '/' ? "" : "./", sql->address);
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (sql->may_create ? SQLITE_OPEN_CREATE : 0);
    if (check(sql, sqlite3_open_v2(path, &connection->handle, flags, NULL)))
        sqlite3_busy_handler(connection->handle, pause_while_busy, connection);
    arena_finish(&arena);
}

static sqlite3_stmt *prepare(struct sql *sql, const char *text)
{
    const struct connection *connection = sql->connection;
    struct arena arena = {0};
    char *numbered = arena_string(&arena, text);
    /* SQLite would number $2 by where it first appears. */
    for (char *mark = numbered; (mark = strchr(mark, '$'));)
        *mark = '?';
    sqlite3_stmt *statement = NULL;
    check(sql, sqlite3_prepare_v2(connection->handle, numbered, -1, &statement, NULL));
    arena_finish(&arena);
    return statement;
}

static struct sql_value column_value(sqlite3_stmt *statement, int column)
{
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER)
        return sql_integer(sqlite3_column_int64(statement, column));
    if (type == SQLITE_TEXT)
        return sql_text((const char *)sqlite3_column_text(statement, column));
    const void *bytes = sqlite3_column_blob(statement, column);
    return sql_bytes(bytes, (size_t)sqlite3_column_bytes(statement, column));
}

/* A change of journal upgrades a read lock, for which SQLite does not call the busy handler. */
static int step(struct connection *connection, sqlite3_stmt *statement)
{
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_BUSY && pause_while_busy(connection, 0))
        continue;
    return status;
}

static void sqlite_send(struct sql *sql, const struct sql_request *request)
{
    struct connection *connection = sql->connection;
    connection->pauses_left = sql->patience_ms / BUSY_PAUSE_MS;
    sqlite3_stmt *once = NULL;
    sqlite3_stmt **statement = request->slot < 0 ? &once : &connection->prepared[request->slot];
    if (!*statement && !(*statement = prepare(sql, request->text)))
        return;
    check(sql, sql_bind(*statement, request->parameters));
    int status = SQLITE_OK;
    while (sql_ok(sql) && (status = step(connection, *statement)) == SQLITE_ROW) {
        struct sql_value row[SQL_MAX_VALUES + 1] = {0};
        for (int i = 0; i < MINIMUM(sqlite3_column_count(*statement), SQL_MAX_VALUES); i++)
            row[i] = column_value(*statement, i);
        if (request->visit)
            request->visit(request->context, row);
    }
    check(sql, status);
    sqlite3_reset(*statement);
    sqlite3_finalize(once);
}

/*
 * Detects a database that was moved or deleted, which SQLite would go on using. It is never
 * reopened, since the old file's write-ahead log would be applied to whatever took its place.
 */
static void sqlite_wait(struct sql *sql)
{
    const struct connection *connection = sql->connection;
    int moved = 0;
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved) {
        sql_fail(sql, "it was moved, replaced or deleted while in use; restart the server");
        sql->resting_until_ns = UINT64_MAX;
    }
}

static void sqlite_disconnect(struct sql *sql)
{
    struct connection *connection = sql->connection;
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++)
        sqlite3_finalize(connection->prepared[i]);
    sqlite3_close(connection->handle);
    free(connection);
}

const struct sql_driver sqlite_driver = {
    (const char *)dialect, sqlite_connect, sqlite_send, sqlite_wait, sqlite_disconnect,
};
