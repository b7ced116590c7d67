#include "store/runs.h"

#include "base/alloc.h"
#include "store/outcome.h"
#include "store/relay.h"

#include <stdlib.h>

static void fetch_fields(sqlite3_stmt *row, const char **fields, int count, struct run_rows *rows)
{
    for (int i = 0; i < count; i++)
        fields[i] = rows_keep(rows, database_text(row, i));
}

bool fetch_run(struct store *store, int64_t run, struct run_rows *rows)
{
    sqlite3_stmt *row = database_query(store, "run", SQL_WITH(SQL_INTEGER(run)));
    if (database_next_row(store, row))
        fetch_fields(row, rows->fields, RUN_FIELD_COUNT, rows);
    else
        database_damaged(store, "a run is missing");
    row = database_query(store, "adapters_of_run", SQL_WITH(SQL_INTEGER(run)));
    while (database_next_row(store, row)) {
        struct adapter_rows *adapter = rows_add_adapter(rows);
        fetch_fields(row, adapter->fields, ADAPTER_LOADED_COUNT, rows);
        /* Many runs share a set of verdicts, so damage to it must not be laid on them. */
        const char **verdicts = &adapter->fields[ADAPTER_VERDICTS];
        const int64_t hash = sqlite3_column_int64(row, ADAPTER_LOADED_COUNT + 1);
        if (*verdicts && outcome_hash(*verdicts) >> 1 != (uint64_t)hash)
            *verdicts = NULL;
        const int64_t id = sqlite3_column_int64(row, ADAPTER_LOADED_COUNT);
        sqlite3_stmt *results =
            database_query(store, "results_of_adapter", SQL_WITH(SQL_INTEGER(id)));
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
    sqlite3_stmt *rows = database_query(store, "runs_by_prefix", SQL_WITH(SQL_TEXT(prefix)));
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

struct pending_run {
    const struct store_selection *selection;
    struct run_rows rows;
    struct stored_run run;
    struct error error;
};

struct tour {
    struct store *store;
    store_visitor *visit;
    void *context;
    bool wanted;
};

static void prepare_run(void *item)
{
    struct pending_run *pending = item;
    const struct store_selection *selection = pending->selection;
    struct stored_run *run = &pending->run;
    run->origin = pending->rows.fields[RUN_ORIGIN];
    if (pending->error.code ||
        !rows_unpack_portable(&pending->rows, &run->report, &pending->error)) {
        name_run(&pending->rows, &pending->error);
        run->damage = pending->error.message;
    } else if (selection->render) {
        run->rendered = selection->render(&run->report);
    }
    if (run->rendered || run->damage)
        report_finish(&run->report);
}

static void visit_run(void *context, void *item)
{
    struct tour *tour = context;
    struct pending_run *pending = item;
    if (tour->wanted && pending->run.damage && !pending->selection->with_damaged)
        fail_on_run(tour->store, &pending->error);
    tour->wanted =
        tour->wanted && database_ok(tour->store) && tour->visit(tour->context, &pending->run);
    free(pending->run.rendered);
    report_finish(&pending->run.report);
    rows_finish(&pending->rows);
    free(pending);
}

bool store_each(struct store *store, const struct store_selection *selection, store_visitor *visit,
                void *context, struct error *error)
{
    struct tour tour = {store, visit, context, .wanted = true};
    struct relay *relay = relay_create(&(struct relay_params){prepare_run, visit_run, &tour});
    database_begin(store, STORE_READ);
    sqlite3_stmt *runs = database_query(
        store, selection->newest_first ? "runs_newest_first" : "runs_oldest_first", NULL);
    while (tour.wanted && database_next_row(store, runs)) {
        struct pending_run *pending = alloc_zeroed(1, sizeof *pending);
        pending->selection = selection;
        fetch_run(store, sqlite3_column_int64(runs, 0), &pending->rows);
        if (store->salvaged && !pending->rows.adapter_count)
            error_set(&pending->error, ERROR_STORAGE, "its adapters are lost");
        relay_add(relay, pending, pending->rows.bytes);
    }
    relay_destroy(relay);
    return database_end(store, error);
}
