/* What the files of the ledger share. */
#pragma once

#include "server/store/ledger.h"
#include "server/store/sql.h"

struct ledger {
    struct sql sql;
    struct secrets secrets;
};

/* Refuses what cannot be a database, and makes the folder for one that may be created. */
MUST_CHECK bool ledger_check_address(const char *address, bool may_create, struct error *error);

/* The version of the schema, which is 0 in an empty database that may be created. Refuses any other
 * that this program cannot use. */
int64_t ledger_inspect(struct sql *sql);

/* Changes the tables, but not the version that they state. */
void ledger_migrate(struct sql *sql, int64_t version, int64_t wanted);

/* Starts a transaction, and waits until no other writer has one. */
void ledger_begin_write(struct sql *sql);

/* The same, and gives an unused revision. */
int64_t ledger_begin_change(struct sql *sql);

/* `revision` is the last that was used. */
void ledger_commit_change(struct sql *sql, int64_t revision);

/* An unknown name is read as banned. */
enum trust trust_from_name(const char *name);
