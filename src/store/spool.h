/*
 * Holds runs that are waiting to be saved, in a nameless file beside the database. A failure is
 * recorded in the store.
 */
#pragma once

#include "store/database.h"
#include "store/rows.h"

#include <stdio.h>

/* To make an empty spool, set `store` and leave the rest zero. */
struct spool {
    struct store *store;
    FILE *file;
    char *buffer;
    size_t count, bytes; /* of the runs that are kept */
    size_t added_count, added_bytes;
    fpos_t kept_end;
};

void spool_add(struct spool *spool, const struct run_rows *rows);

/* Keeps or drops the runs that were added since the last call. */
void spool_settle(struct spool *spool, bool keep);

/* Visits those that are kept, in order, and leaves the spool empty and its disk space free. */
void spool_drain(struct spool *spool, void (*visit)(void *context, struct run_rows *rows),
                 void *context);
