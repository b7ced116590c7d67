/* Reading the runs of a file that SQLite cannot use as it stands. */
#pragma once

#include "store/database.h"

/* Fails the store unless the file's structure is whole. It reads every page. */
void salvage_check(struct store *store);

/*
 * Copies every readable row of every run from `source` into the store, which must be a new
 * database. This changes `source`, so pass a private copy. The tables for look-ups stay empty, so
 * the store can afterwards only be used to read whole runs.
 */
void salvage_copy(struct store *store, sqlite3 *source);
