/* Decides what becomes of an imported run whose ID is already in the database. */
#pragma once

#include "store/import.h"
#include "store/runs.h"

/* Saves a run from elsewhere, whose ID may be taken, within a transaction that the caller has
 * begun. May change the ID in `rows` to the one that it is saved under. */
enum import_result merge_run(struct store *store, struct run_rows *rows);
