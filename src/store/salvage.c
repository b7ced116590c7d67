#include "store/salvage.h"

#include <string.h>

void salvage_check(struct store *store)
{
    /* A damaged name in the schema shows only in a statement that uses it. */
    static const char *const statements[] = {"run", "adapters_of_run", "results_of_adapter"};
    for (size_t i = 0; i < ARRAY_LENGTH(statements); i++)
        database_find(store, statements[i], SQL_VALUES(sql_integer(0)));
    sqlite3_stmt *row = database_query(store, "check_integrity", NULL);
    if (database_next_row(store, row) && strcmp(database_text(row, 0), "ok") != 0)
        database_damaged(store, "its tables and indexes do not agree");
    database_reset(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    database_check(store, sqlite3_prepare_v2(store->connection, sql, -1, &statement, NULL));
    return statement;
}

/*
 * The source may have fewer columns than the store. Their names are taken from the store, since the
 * source's may be damaged.
 */
static sqlite3_stmt *prepare_insert(struct store *store, const char *table, int column_count)
{
    struct arena *arena = &store->arena;
    sqlite3_stmt *model = prepare(store, arena_format(arena, "SELECT * FROM %s", table));
    const char *names = "id", *places = "?";
    for (int i = 1; i < MINIMUM(column_count, sqlite3_column_count(model)); i++) {
        names = arena_format(arena, "%s, %s", names, sqlite3_column_name(model, i));
        places = arena_format(arena, "%s, ?", places);
    }
    sqlite3_finalize(model);
    return prepare(store, arena_format(arena, "INSERT OR IGNORE INTO %s (%s) VALUES (%s)", table,
                                       names, places));
}

static void copy_row(struct store *store, sqlite3_stmt *row, int64_t id, sqlite3_stmt *insert)
{
    sqlite3_bind_int64(insert, 1, id);
    for (int i = 1; i < sqlite3_bind_parameter_count(insert); i++)
        sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i));
    database_check(store, sqlite3_step(insert));
    sqlite3_reset(insert);
}

static void copy_table(struct store *store, sqlite3 *source, const char *table)
{
    enum { MOST_FAILURES_IN_A_ROW = 100000 };
    const char *sql =
        arena_format(&store->arena,
                     "SELECT *, rowid FROM %s NOT INDEXED WHERE rowid >= ? ORDER BY rowid", table);
    sqlite3_stmt *rows;
    if (sqlite3_prepare_v2(source, sql, -1, &rows, NULL) != SQLITE_OK)
        return;
    const int column_count = sqlite3_column_count(rows) - 1;
    sqlite3_stmt *insert = prepare_insert(store, table, column_count);
    /* A scan ends at a damaged page, so it starts again one ID further on, until it is past it. */
    int64_t last = 0;
    for (int failures = 0; failures < MOST_FAILURES_IN_A_ROW && last < INT64_MAX; failures++) {
        sqlite3_reset(rows);
        sqlite3_bind_int64(rows, 1, failures ? ++last : last);
        int status = SQLITE_DONE;
        while (database_ok(store) && (status = sqlite3_step(rows)) == SQLITE_ROW) {
            const int64_t id = sqlite3_column_int64(rows, column_count);
            copy_row(store, rows, id, insert);
            failures = id > last ? 0 : failures;
            last = MAXIMUM(last, id);
        }
        if (status == SQLITE_DONE || !database_ok(store))
            break;
    }
    sqlite3_finalize(insert);
    sqlite3_finalize(rows);
}

/* A table whose definition is damaged can be read again with the store's own. */
static void mend_definition(struct store *store, sqlite3 *source, const char *table)
{
    sqlite3_stmt *row = database_query(store, "definition", SQL_VALUES(sql_text(table)));
    if (!database_next_row(store, row))
        return;
    char *sql = sqlite3_mprintf(
        "PRAGMA writable_schema = ON;"
        "UPDATE sqlite_master SET type = 'table', name = %Q, tbl_name = %Q, sql = %Q "
        "WHERE name = %Q OR (type = 'table' AND tbl_name = %Q);"
        "PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON",
        table, table, database_text(row, 0), table, table);
    sqlite3_exec(source, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    sqlite3_reset(row);
}

void salvage_copy(struct store *store, sqlite3 *source)
{
    static const char *const tables[] = {"runs", "adapters", "outcomes", "results"};
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_ENABLE_FKEY, 0, NULL);
    for (size_t i = 0; i < ARRAY_LENGTH(tables); i++)
        mend_definition(store, source, tables[i]);
    database_begin(store, STORE_WRITE);
    for (size_t i = 0; i < ARRAY_LENGTH(tables) && database_ok(store); i++)
        copy_table(store, source, tables[i]);
    database_find(store, "commit", NULL);
}
