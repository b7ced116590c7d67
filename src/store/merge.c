#include "store/merge.h"

#include "base/hash.h"
#include "report/containment.h"
#include "report/report_json.h"

#include <inttypes.h>

/* The same report always gets the same ID, so that importing it again adds nothing. */
static const char *id_by_content(const struct report *report, struct arena *arena)
{
    struct json_writer json = {0};
    report_write(&json, report, NULL);
    const char *id = arena_format(arena, "%.47s-%016" PRIx64, report->id, hash_text(json.text));
    json_writer_finish(&json);
    return id;
}

static size_t count_verdicts(const struct run_rows *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->adapter_count; i++)
        for (const char *next = rows->adapters[i].fields[ADAPTER_VERDICTS]; next && *next; next++)
            count += *next == '\n';
    return count;
}

static enum import_result judge(struct store *store, const struct run_rows *saved_rows,
                                struct run_rows *rows)
{
    struct report saved = {0}, report = {0};
    struct error ignored;
    const bool is_sound = rows_unpack_sound(saved_rows, &saved, &ignored);
    unpack_run(store, rows, &report);
    const bool is_known = !database_ok(store) || (is_sound && report_contains(&saved, &report));
    const bool is_whole = database_ok(store) && (!is_sound || report_contains(&report, &saved));
    /* A newer gputraits may know more of the report's probes, and so count more of its verdicts. */
    const bool counts_more = count_verdicts(rows) > count_verdicts(saved_rows);
    const enum import_result result = is_whole && (!is_known || counts_more) ? IMPORT_COMPLETED
                                      : is_known                             ? IMPORT_KNOWN
                                                                             : IMPORT_RENAMED;
    if (result == IMPORT_RENAMED)
        rows->fields[RUN_ID] = id_by_content(&report, &rows->arena);
    report_finish(&saved);
    report_finish(&report);
    return result;
}

/* The checksum covers the ID, which may have just changed. */
static bool save_with_checksum(struct store *store, struct run_rows *rows)
{
    rows->fields[RUN_CHECKSUM] = rows_checksum(rows, &rows->arena);
    return save_run(store, rows);
}

/* For a run whose ID is taken. IMPORT_RENAMED means that it has yet to be saved. */
static enum import_result reconcile(struct store *store, struct run_rows *rows)
{
    struct run_rows saved = {0};
    const int64_t run =
        database_find(store, "find_run", SQL_VALUES(sql_text(rows->fields[RUN_ID])));
    const bool differs = fetch_run(store, run, &saved) &&
                         !(rows_are_same(&saved, rows) && rows_fit_checksum(&saved));
    const enum import_result result = differs ? judge(store, &saved, rows) : IMPORT_KNOWN;
    rows_finish(&saved);
    if (result == IMPORT_COMPLETED) {
        database_change(store, "delete_run", SQL_VALUES(sql_integer(run)));
        save_run(store, rows);
    }
    return result;
}

enum import_result merge_run(struct store *store, struct run_rows *rows)
{
    enum import_result result = IMPORT_ADDED;
    while (!save_with_checksum(store, rows) && (result = reconcile(store, rows)) == IMPORT_RENAMED)
        continue;
    return result;
}
