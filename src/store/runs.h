/* Whole runs, within a transaction that the caller has begun. */
#pragma once

#include "store/database.h"
#include "store/rows.h"

/* False, with nothing saved, where a run has that ID. */
bool save_run(struct store *store, const struct run_rows *rows);

/* Leaves a run that is already damaged without one, so that the damage still shows. */
void give_checksum(struct store *store, int64_t run);

/* Fills zeroed rows. Returns database_ok(). */
bool fetch_run(struct store *store, int64_t run, struct run_rows *rows);

/* Fills a zeroed report. */
void unpack_run(struct store *store, const struct run_rows *rows, struct report *report);

/* Fails the transaction with ERROR_INPUT unless just one run's ID starts so. */
int64_t find_by_prefix(struct store *store, const char *prefix);
