/* Reading the runs of a file that SQLite cannot use as it stands. */
#pragma once

#include "store/database.h"

/* Fails the store unless the file's structure is whole. It reads every page. */
void salvage_check(struct store *store);

/* Copies every row of a run that `source` still gives into the store, which is a new database.
 * `source` is changed, so it has to be a private copy. Only whole runs can be read from that, since
 * the tables for look-ups stay empty. */
void salvage_copy(struct store *store, sqlite3 *source);
