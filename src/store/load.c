#include "store/runs.h"

#include "base/hash.h"

static void fetch_fields(sqlite3_stmt *row, const char **fields, int count, struct run_rows *rows)
{
    for (int i = 0; i < count; i++)
        fields[i] = rows_keep(rows, database_text(row, i));
}

bool fetch_run(struct store *store, int64_t run, struct run_rows *rows)
{
    sqlite3_stmt *row = database_query(store, "run", SQL_VALUES(sql_integer(run)));
    if (database_next_row(store, row))
        fetch_fields(row, rows->fields, RUN_FIELD_COUNT, rows);
    else
        database_damaged(store, "a run is missing");
    row = database_query(store, "adapters_of_run", SQL_VALUES(sql_integer(run)));
    while (database_next_row(store, row)) {
        struct adapter_rows *adapter = rows_add_adapter(rows);
        fetch_fields(row, adapter->fields, ADAPTER_LOADED_COUNT, rows);
        /*
         * Many runs share one set of verdicts. A damaged set is ignored, so that they still load.
         */
        const char **verdicts = &adapter->fields[ADAPTER_VERDICTS];
        const int64_t hash = sqlite3_column_int64(row, ADAPTER_LOADED_COUNT + 1);
        if (*verdicts && hash_text(*verdicts) >> 1 != (uint64_t)hash)
            *verdicts = NULL;
        const int64_t id = sqlite3_column_int64(row, ADAPTER_LOADED_COUNT);
        sqlite3_stmt *results =
            database_query(store, "results_of_adapter", SQL_VALUES(sql_integer(id)));
        while (database_next_row(store, results))
            rows_add_result(rows, adapter, rows_keep(rows, database_text(results, 0)));
    }
    return database_ok(store);
}

static void name_run(const struct run_rows *rows, struct error *error)
{
    const char *id = rows->fields[RUN_ID];
    error_prefix(error, "run %.64s is damaged", id ? id : "without an ID");
}

static void fail_on_run(struct store *store, const struct error *damage)
{
    if (database_ok(store))
        error_set(&store->failure, ERROR_STORAGE,
                  "%s; importing a backup mends it, and 'gputraits forget' removes it",
                  damage->message);
}

void unpack_run(struct store *store, const struct run_rows *rows, struct report *report)
{
    struct error error;
    if (database_ok(store) && !rows_unpack(rows, report, &error)) {
        name_run(rows, &error);
        fail_on_run(store, &error);
    }
}

static void load_run(struct store *store, int64_t run, struct report *report)
{
    struct run_rows rows = {0};
    struct error error;
    if (fetch_run(store, run, &rows) && !rows_unpack_whole(&rows, report, &error)) {
        name_run(&rows, &error);
        fail_on_run(store, &error);
    }
    rows_finish(&rows);
}

static int64_t find_latest(struct store *store)
{
    const int64_t run = database_find(store, "runs_newest_first", NULL);
    if (!run && database_ok(store))
        error_set(&store->failure, ERROR_INPUT,
                  "no runs are saved yet; 'gputraits probe' makes one");
    return run;
}

int64_t find_by_prefix(struct store *store, const char *prefix)
{
    enum { ID, IS_WHOLE };
    sqlite3_stmt *rows = database_query(store, "runs_by_prefix", SQL_VALUES(sql_text(prefix)));
    const int64_t run = database_next_row(store, rows) ? sqlite3_column_int64(rows, ID) : 0;
    const bool several =
        run && !sqlite3_column_int(rows, IS_WHOLE) && database_next_row(store, rows);
    if ((!run || several) && database_ok(store))
        error_set(&store->failure, ERROR_INPUT,
                  "%s ID starts with '%s'; 'gputraits history' lists them",
                  several ? "more than one run's" : "no saved run's", prefix);
    return run;
}

bool store_load(struct store *store, const char *id, struct report *report, struct error *error)
{
    *report = (struct report){0};
    database_begin(store, STORE_READ);
    load_run(store, id ? find_by_prefix(store, id) : find_latest(store), report);
    if (database_end(store, error))
        return true;
    report_finish(report);
    return false;
}

/* Returns whether to go on. */
static bool visit_run(struct store *store, const struct store_selection *selection,
                      const struct run_rows *rows, store_visitor *visit, void *context)
{
    struct stored_run run = {.origin = rows->fields[RUN_ORIGIN]};
    struct error damage = {0};
    if (store->salvaged && !rows->adapter_count)
        error_set(&damage, ERROR_STORAGE, "its adapters are lost");
    if (damage.code || !rows_unpack_sound(rows, &run.report, &damage)) {
        name_run(rows, &damage);
        run.damage = damage.message;
        report_finish(&run.report);
        if (!selection->with_damaged)
            fail_on_run(store, &damage);
    }
    const bool wanted = database_ok(store) && visit(context, &run);
    report_finish(&run.report);
    return wanted;
}

bool store_each(struct store *store, const struct store_selection *selection, store_visitor *visit,
                void *context, struct error *error)
{
    database_begin(store, STORE_READ);
    sqlite3_stmt *runs = database_query(
        store, selection->newest_first ? "runs_newest_first" : "runs_oldest_first", NULL);
    for (bool wanted = true; wanted && database_next_row(store, runs);) {
        struct run_rows rows = {0};
        wanted = fetch_run(store, sqlite3_column_int64(runs, 0), &rows) &&
                 visit_run(store, selection, &rows, visit, context);
        rows_finish(&rows);
    }
    return database_end(store, error);
}
