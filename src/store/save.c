#include "store/runs.h"

#include "base/hash.h"
#include "sql/verdicts.h"

static int64_t save_identity(struct store *store, const char *const *fields)
{
    const int64_t id =
        database_find(store, "find_identity", SQL_VALUES(sql_text(fields[ADAPTER_IDENTITY])));
    return id ? id
              : database_change(store, "add_identity",
                                SQL_VALUES(sql_text(fields[ADAPTER_IDENTITY]),
                                           sql_text(fields[ADAPTER_NAME]),
                                           sql_text(fields[ADAPTER_VENDOR_ID]),
                                           sql_text(fields[ADAPTER_DEVICE_ID])));
}

static int64_t save_verdict_set(struct store *store, const char *verdicts)
{
    const struct sql_value *row =
        SQL_VALUES(sql_integer((int64_t)(hash_text(verdicts) >> 1)), sql_text(verdicts));
    const int64_t id = database_find(store, "find_outcome", row);
    return id ? id : database_change(store, "add_outcome", row);
}

static void save_result(struct store *store, int64_t adapter, const char *traits)
{
    database_change(store, "add_results", SQL_VALUES(sql_integer(adapter), sql_text(traits)));
}

static void save_adapter(struct store *store, int64_t run, size_t position,
                         const struct adapter_rows *rows)
{
    const char *const *fields = rows->fields;
    const int64_t identity = save_identity(store, fields);
    const int64_t verdict_set = save_verdict_set(store, fields[ADAPTER_VERDICTS]);
    const int64_t id = database_change(store, "add_adapter",
                                       SQL_VALUES(sql_integer(run), sql_integer((int64_t)position),
                                                  sql_integer(identity), sql_integer(verdict_set),
                                                  sql_text(fields[ADAPTER_ALTERED_BY]),
                                                  sql_text(fields[ADAPTER_DESCRIPTION])));
    for (size_t i = 0; i < rows->result_count; i++)
        save_result(store, id, rows->results[i]);
}

bool save_run(struct store *store, const struct run_rows *rows)
{
    struct sql_value fields[RUN_FIELD_COUNT + 1] = {0};
    for (size_t i = 0; i < RUN_FIELD_COUNT; i++)
        fields[i] = sql_text(rows->fields[i]);
    const int64_t run = database_change(store, "add_run", fields);
    for (size_t i = 0; run && i < rows->adapter_count; i++)
        save_adapter(store, run, i, &rows->adapters[i]);
    return run != 0;
}

void give_checksum(struct store *store, int64_t run)
{
    struct run_rows rows = {0};
    struct report report = {0};
    if (fetch_run(store, run, &rows) && rows_unpack_sound(&rows, &report, &(struct error){0}))
        database_change(store, "set_checksum",
                        SQL_VALUES(sql_text(rows_checksum(&rows, &rows.arena)), sql_integer(run)));
    report_finish(&report);
    rows_finish(&rows);
}

bool store_add_report(struct store *store, const struct report *report, const char *origin,
                      struct error *error)
{
    struct run_rows rows = {0};
    rows_pack(&rows, report, origin);
    database_begin(store, STORE_WRITE);
    save_run(store, &rows);
    rows_finish(&rows);
    return database_end(store, error);
}

/* Begins a change to a saved run. */
static int64_t resume(struct store *store, const struct report *report)
{
    database_begin(store, STORE_WRITE);
    const int64_t run = database_find(store, "find_run", SQL_VALUES(sql_text(report->id)));
    if (!run && database_ok(store))
        error_set(&store->failure, ERROR_STORAGE, "run %s is no longer in the database %s",
                  report->id, store->path);
    database_change(store, "set_checksum", SQL_VALUES(sql_text(NULL), sql_integer(run)));
    return run;
}

bool store_add_adapter(struct store *store, const struct report *report, size_t adapter_index,
                       struct error *error)
{
    struct run_rows rows = {0};
    save_adapter(store, resume(store, report), adapter_index,
                 rows_pack_adapter(&rows, report, adapter_index));
    rows_finish(&rows);
    return database_end(store, error);
}

bool store_add_trait(struct store *store, const struct report *report, size_t adapter_index,
                     const struct trait *trait, struct error *error)
{
    const int64_t run = resume(store, report);
    const int64_t adapter = database_find(
        store, "find_adapter", SQL_VALUES(sql_integer(run), sql_integer((int64_t)adapter_index)));
    struct run_rows rows = {0};
    save_result(store, adapter, rows_pack_traits(&rows, report, trait, 1));
    const int64_t verdict_set =
        save_verdict_set(store, verdicts_format(&report->adapters[adapter_index], &rows.arena));
    rows_finish(&rows);
    database_change(store, "set_outcome",
                    SQL_VALUES(sql_integer(verdict_set), sql_integer(adapter)));
    return database_end(store, error);
}

bool store_mark_complete(struct store *store, const struct report *report, struct error *error)
{
    const int64_t run = resume(store, report);
    database_change(store, "mark_complete", SQL_VALUES(sql_integer(run)));
    give_checksum(store, run);
    return database_end(store, error);
}
