#include "store/import.h"

#include "base/alloc.h"
#include "files/report_stream.h"
#include "report/plausible.h"
#include "store/merge.h"
#include "store/spool.h"
#include "text/json_read.h"

#include <stdlib.h>

/* Small files share a transaction, which is faster. */
enum { TRANSACTION_BYTES = 32 << 20 };

struct import {
    struct store *store;
    struct import_listener listener;
    struct spool spool;
};

/* A file that is being read. */
struct reading {
    struct spool *spool;
    const char *origin;
    size_t uncounted_runs;
    struct error fault;
};

static void merge(void *context, struct run_rows *rows)
{
    const struct import *import = context;
    const char *id = rows->fields[RUN_ID];
    const enum import_result result = merge_run(import->store, rows);
    if (database_ok(import->store))
        import->listener.saved(import->listener.context, result, rows->fields[RUN_ORIGIN], id,
                               rows->fields[RUN_ID]);
}

static void save_spool(struct import *import)
{
    database_change(import->store, "enlarge_cache", NULL);
    database_begin(import->store, import->spool.count ? STORE_WRITE : STORE_READ);
    spool_drain(&import->spool, merge, import);
    struct error failure;
    if (!database_end(import->store, &failure))
        import->store->failure = failure;
}

struct import *import_begin(struct store *store, const struct import_listener *listener)
{
    struct import *import = alloc_zeroed(1, sizeof *import);
    *import = (struct import){.store = store, .listener = *listener, .spool = {.store = store}};
    return import;
}

/*
 * Numbers and escapes can grow when they are written out, so a run that was within the reader's
 * limits may exceed them once stored. Such a run is refused, since it could not be loaded again.
 */
static bool check_loadable(const struct run_rows *rows, struct error *error)
{
    if (rows->bytes < JSON_MAX_VALUES)
        return true;
    struct report loaded = {0};
    const bool ok = rows_unpack_sound(rows, &loaded, error);
    if (!ok)
        error_prefix(error, "run %s, as it would be stored", rows->fields[RUN_ID]);
    report_finish(&loaded);
    return ok;
}

static bool spool_report(void *context, struct report *report)
{
    struct reading *reading = context;
    struct run_rows rows = {0};
    reading->uncounted_runs += report_mark_unknown_passes(report);
    rows_pack(&rows, report, reading->origin);
    const bool loadable = check_loadable(&rows, &reading->fault);
    if (loadable)
        spool_add(reading->spool, &rows);
    rows_finish(&rows);
    return loadable && database_ok(reading->spool->store);
}

bool import_file(struct import *import, FILE *stream, const char *origin)
{
    const struct import_listener *listener = &import->listener;
    struct reading reading = {.spool = &import->spool, .origin = origin};
    const bool sound = report_stream_each(stream, spool_report, &reading, &reading.fault);
    spool_settle(&import->spool, sound);
    if (!sound) {
        error_prefix(&reading.fault, "%s", origin);
        listener->refused(listener->context, &reading.fault);
    } else if (reading.uncounted_runs) {
        listener->uncounted(listener->context, origin, reading.uncounted_runs);
    }
    if (import->spool.bytes >= TRANSACTION_BYTES)
        save_spool(import);
    return database_ok(import->store);
}

bool import_end(struct import *import, struct error *error)
{
    save_spool(import);
    const bool ok = database_ok(import->store);
    if (!ok)
        *error = import->store->failure;
    free(import);
    return ok;
}
