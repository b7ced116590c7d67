#include "store/import.h"

#include "base/alloc.h"
#include "files/report_stream.h"
#include "store/merge.h"
#include "store/relay.h"
#include "store/spool.h"
#include "text/json_read.h"

#include <stdlib.h>
#include <string.h>

/* Small files share a transaction, which is faster. */
enum { TRANSACTION_BYTES = 32 << 20 };

struct import {
    struct store *store;
    struct import_listener listener;
    struct relay *relay;
    struct spool spool;
    const char *origin; /* of the file that is being read */
    size_t files_open;  /* that one, and those whose ends are still in the relay */
    bool refused;       /* the first of those has shown a fault */
};

/* A report on its way to the spool; or, with no text, the end of a file. */
struct piece {
    const char *origin;
    struct report_text source;
    struct run_rows rows;
    struct error error;
    char text[];
};

/* Numbers and escapes can grow in the writing, and a run past the limits could not be restored. */
static void check_loadable(struct piece *piece)
{
    if (piece->rows.bytes < JSON_MAX_VALUES)
        return;
    struct report loaded = {0};
    if (!rows_unpack_portable(&piece->rows, &loaded, &piece->error))
        error_prefix(&piece->error, "run %s, as it would be stored", piece->rows.fields[RUN_ID]);
    report_finish(&loaded);
}

static void pack_piece(void *item)
{
    struct piece *piece = item;
    struct report report;
    if (!piece->source.text || !report_text_parse(&piece->source, &report, &piece->error))
        return;
    rows_pack(&piece->rows, &report, piece->origin);
    report_finish(&report);
    check_loadable(piece);
}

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

static void spool_piece(void *context, void *item)
{
    struct import *import = context;
    struct piece *piece = item;
    if (piece->error.code != ERROR_NONE && !import->refused) {
        import->refused = true;
        error_prefix(&piece->error, "%s", piece->origin);
        import->listener.refused(import->listener.context, &piece->error);
    }
    if (!piece->source.text) {
        spool_settle(&import->spool, !import->refused);
        import->refused = false;
        import->files_open--;
        if (import->spool.bytes >= TRANSACTION_BYTES)
            save_spool(import);
    } else if (!import->refused) {
        spool_add(&import->spool, &piece->rows);
    }
    rows_finish(&piece->rows);
    free(piece);
}

struct import *import_begin(struct store *store, const struct import_listener *listener)
{
    struct import *import = alloc_zeroed(1, sizeof *import);
    *import = (struct import){.store = store, .listener = *listener, .spool = {.store = store}};
    import->relay = relay_create(&(struct relay_params){pack_piece, spool_piece, import});
    return import;
}

static bool add_report(void *context, const struct report_text *source)
{
    struct import *import = context;
    struct piece *piece = alloc_resize(NULL, 1, sizeof *piece + source->length);
    *piece = (struct piece){.origin = import->origin, .source = *source};
    piece->source.text = memcpy(piece->text, source->text, source->length);
    relay_add(import->relay, piece, source->length);
    const bool this_file_refused = import->refused && import->files_open == 1;
    return !this_file_refused && database_ok(import->store);
}

bool import_file(struct import *import, FILE *stream, const char *origin)
{
    struct piece *end = alloc_zeroed(1, sizeof *end);
    import->origin = end->origin = origin;
    import->files_open++;
    if (report_stream_each_text(stream, add_report, import, &end->error))
        end->error = (struct error){0};
    relay_add(import->relay, end, 0);
    return database_ok(import->store);
}

bool import_end(struct import *import, struct error *error)
{
    relay_destroy(import->relay);
    save_spool(import);
    const bool ok = database_ok(import->store);
    if (!ok)
        *error = import->store->failure;
    free(import);
    return ok;
}
