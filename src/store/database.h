/* How the store uses SQLite: it runs statements by name, and words their errors for the user. */
#pragma once

#include "base/map.h"
#include "sql/statement.h"
#include "store/store.h"

#include <sqlite3.h>

enum { DATABASE_BUSY_MS = 60000 };

/* Errors are sticky within a transaction: after the first, statements do nothing and give no rows,
 * and database_end() rolls back. */
struct store {
    struct arena arena;
    const char *path;
    enum store_mode mode;
    sqlite3 *connection;
    struct error failure;
    bool met_damage; /* a failure was caused by what the file holds */
    bool salvaged;
    struct sql_statements statements;
    sqlite3_stmt *prepared[SQL_MAX_STATEMENTS]; /* by slot */
    struct {
        uint64_t patience_ms, since_ms, sign;
    } waiting;
    /*
     * During a look-up, maps the ID of each group of runs to the IDs of the other rows that were
     * joined into it. See lookup.c.
     */
    struct map members;
};

bool database_ok(const struct store *store);

/* Records SQLite's latest error, unless `status` is a success. Returns database_ok(). */
bool database_check(struct store *store, int status);

/* Records that the contents are not what this program writes. */
void database_damaged(struct store *store, const char *detail);

/*
 * From now on, a wait for a lock ends only when its holder has written nothing for `patience_ms`.
 * With a fixed limit, a probe would lose its results while a large import was running.
 */
void database_wait_for_locks(struct store *store, uint64_t patience_ms);

/* Starts the statement that queries.sql calls `name`. `parameters` may be null. */
sqlite3_stmt *database_query(struct store *store, const char *name,
                             const struct sql_value *parameters);
bool database_next_row(struct store *store, sqlite3_stmt *rows);

/* Returns null for NULL. The text lasts until the statement moves to another row. */
const char *database_text(sqlite3_stmt *row, int column);

/* The first column of the first row; 0 without one. */
int64_t database_find(struct store *store, const char *name, const struct sql_value *parameters);

/* Runs a statement that gives no rows. Returns the ID of the row that it inserted, or 0. */
int64_t database_change(struct store *store, const char *name, const struct sql_value *parameters);

void database_begin(struct store *store, enum store_mode mode);

/* Ends every statement that still has rows to give. */
void database_reset(struct store *store);

/* Commits; or rolls back, and hands over the first failure. */
MUST_CHECK bool database_end(struct store *store, struct error *error);

void database_forget_statements(struct store *store);
void database_disconnect(struct store *store);
