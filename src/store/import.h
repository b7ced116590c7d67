/* Saves files of reports, each whole or not at all. A file is read and checked to its end before
 * the database is locked, so other writers wait only while it is copied in. */
#pragma once

#include "store/store.h"

#include <stdio.h>

/* What became of a report. */
enum import_result {
    IMPORT_ADDED,
    IMPORT_KNOWN,     /* the saved run already holds all that the report says */
    IMPORT_COMPLETED, /* it replaced a copy of its run that had fewer usable results */
    IMPORT_RENAMED,   /* it contradicts the run of its ID, and was saved under another */
    IMPORT_RESULT_COUNT,
};

/* `saved` may be called only after later files have been read. */
struct import_listener {
    void (*refused)(void *context, const struct error *error);
    /*
     * Tells how many runs of a file have passes that do not count: see
     * report_mark_unknown_passes().
     */
    void (*uncounted)(void *context, const char *origin, size_t runs);
    void (*saved)(void *context, enum import_result result, const char *origin, const char *id,
                  const char *saved_id);
    void *context;
};

struct import;

struct import *import_begin(struct store *store, const struct import_listener *listener);

/* Reads to the end, or to the first fault. False once the database has failed. */
MUST_CHECK bool import_file(struct import *import, FILE *stream, const char *origin);

/* Saves the rest, and frees the import. On failure, only earlier files may have been saved. */
MUST_CHECK bool import_end(struct import *import, struct error *error);
