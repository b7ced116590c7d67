#include "store/database.h"

static const unsigned char queries[] = {
#include "queries.sql.inc"
};

bool database_ok(const struct store *store)
{
    return store->failure.code == ERROR_NONE;
}

void database_damaged(struct store *store, const char *detail)
{
    store->met_damage |= database_ok(store);
    if (!database_ok(store))
        return;
    error_set(&store->failure, ERROR_STORAGE, "the database %s is damaged (%s)", store->path,
              detail);
    store->failure.remedy = REMEDY_SALVAGE;
}

static const char *explain(const struct store *store, int status)
{
    const int detail = sqlite3_extended_errcode(store->connection);
    const bool in_writing = status == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_WRITE ||
                            detail == SQLITE_IOERR_FSYNC || detail == SQLITE_IOERR_SHMSIZE;
    switch (in_writing ? SQLITE_IOERR_WRITE : status & 0xff) {
    case SQLITE_FULL:
        return "the disk is full; free some space";
    case SQLITE_IOERR_WRITE:
        return "a write failed, most likely because the disk is full or over quota; free some "
               "space";
    case SQLITE_NOTADB:
        return "it is not a gputraits database; move it away";
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
        return "another process has kept it locked for a minute without writing; try again";
    case SQLITE_READONLY:
        return "it or its folder is read-only; make both writable";
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return "it cannot be opened or created; check that its folder is not read-only";
    default:
        return sqlite3_errmsg(store->connection);
    }
}

bool database_check(struct store *store, int status)
{
    /* The statements never vary, so these two errors can only be caused by the file's contents. */
    const int kind = status & 0xff;
    store->met_damage |= database_ok(store) && (kind == SQLITE_ERROR || kind == SQLITE_CONSTRAINT);
    if (kind == SQLITE_CORRUPT)
        database_damaged(store, sqlite3_errmsg(store->connection));
    if (database_ok(store) && status != SQLITE_OK && status != SQLITE_ROW &&
        status != SQLITE_DONE) {
        error_set(&store->failure, ERROR_STORAGE, "cannot use the database %s: %s", store->path,
                  explain(store, status));
        store->failure.remedy = REMEDY_OTHER_DATABASE;
    }
    return database_ok(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *name)
{
    store->statements.scripts[0] = (const char *)queries;
    const int slot = sql_slot(&store->statements, name, &store->arena);
    if (!store->prepared[slot])
        database_check(store,
                       sqlite3_prepare_v2(store->connection, store->statements.slots[slot].text, -1,
                                          &store->prepared[slot], NULL));
    return store->prepared[slot];
}

sqlite3_stmt *database_query(struct store *store, const char *name,
                             const struct sql_value *parameters)
{
    sqlite3_stmt *statement = database_ok(store) ? prepare(store, name) : NULL;
    if (!statement)
        return NULL;
    sqlite3_reset(statement);
    database_check(store, sql_bind(statement, parameters));
    return statement;
}

bool database_next_row(struct store *store, sqlite3_stmt *rows)
{
    if (!database_ok(store))
        return false;
    const int status = sqlite3_step(rows);
    return database_check(store, status) && status == SQLITE_ROW;
}

const char *database_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

int64_t database_find(struct store *store, const char *name, const struct sql_value *parameters)
{
    sqlite3_stmt *rows = database_query(store, name, parameters);
    const int64_t found = database_next_row(store, rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_reset(rows);
    return found;
}

int64_t database_change(struct store *store, const char *name, const struct sql_value *parameters)
{
    sqlite3_set_last_insert_rowid(store->connection, 0);
    database_find(store, name, parameters);
    return database_ok(store) ? sqlite3_last_insert_rowid(store->connection) : 0;
}

void database_begin(struct store *store, enum store_mode mode)
{
    /* A writer takes its lock at once, since SQLite does not wait to upgrade a reader's. */
    database_find(store, mode == STORE_WRITE ? "begin_write" : "begin_read", NULL);
}

void database_reset(struct store *store)
{
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++)
        sqlite3_reset(store->prepared[i]);
}

bool database_end(struct store *store, struct error *error)
{
    database_reset(store);
    database_find(store, "commit", NULL);
    if (database_ok(store))
        return true;
    if (store->connection)
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
    *error = store->failure;
    store->failure.code = ERROR_NONE;
    return false;
}

void database_forget_statements(struct store *store)
{
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++) {
        sqlite3_finalize(store->prepared[i]);
        store->prepared[i] = NULL;
    }
}

void database_disconnect(struct store *store)
{
    database_forget_statements(store);
    sqlite3_close(store->connection);
    store->connection = NULL;
}
