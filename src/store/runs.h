/* Saves and loads whole runs, within a transaction that the caller has begun. */
#pragma once

#include "store/database.h"
#include "store/rows.h"

/* Returns false, and saves nothing, if a run with the same ID is already saved. */
bool save_run(struct store *store, const struct run_rows *rows);

/* Stores the run's checksum. A run that is already damaged gets none, so the damage still shows. */
void give_checksum(struct store *store, int64_t run);

/* Fills zeroed rows. Returns database_ok(). */
bool fetch_run(struct store *store, int64_t run, struct run_rows *rows);

/* Fills a zeroed report. */
void unpack_run(struct store *store, const struct run_rows *rows, struct report *report);

/* Fails the transaction with ERROR_INPUT unless exactly one run's ID starts with `prefix`. */
int64_t find_by_prefix(struct store *store, const char *prefix);
