#include "store/runs.h"

#include "base/alloc.h"
#include "store/relay.h"

#include <stdlib.h>

static void fetch_fields(sqlite3_stmt *row, const char **fields, int count, struct run_rows *rows)
{
    for (int i = 0; i < count; i++)
        fields[i] = rows_keep(rows, database_text(row, i));
}

bool fetch_run(struct store *store, int64_t run, enum store_detail detail, struct run_rows *rows)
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
        if (detail == STORE_VERDICTS)
            continue;
        const int64_t id = sqlite3_column_int64(row, ADAPTER_LOADED_COUNT);
        sqlite3_stmt *results =
            database_query(store, "results_of_adapter", SQL_WITH(SQL_INTEGER(id)));
        while (database_next_row(store, results))
            rows_add_result(rows, adapter, rows_keep(rows, database_text(results, 0)));
    }
    return database_ok(store);
}

void unpack_run(struct store *store, const struct run_rows *rows, struct report *report)
{
    struct error error;
    if (database_ok(store) && !rows_unpack(rows, STORE_WHOLE, report, &error))
        database_damaged(store, error.message);
}

void load_run(struct store *store, int64_t run, struct report *report)
{
    struct run_rows rows = {0};
    fetch_run(store, run, STORE_WHOLE, &rows);
    unpack_run(store, &rows, report);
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
    if (rows_unpack(&pending->rows, selection->detail, &run->report, &pending->error) &&
        selection->render)
        run->rendered = selection->render(&run->report);
    if (run->rendered)
        report_finish(&run->report);
}

static void visit_run(void *context, void *item)
{
    struct tour *tour = context;
    struct pending_run *pending = item;
    if (tour->wanted && pending->error.code != ERROR_NONE)
        database_damaged(tour->store, pending->error.message);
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
        const bool fetched =
            fetch_run(store, sqlite3_column_int64(runs, 0), selection->detail, &pending->rows);
        /* Verdicts take less time to read than to hand to another thread. */
        if (fetched && selection->detail != STORE_VERDICTS) {
            relay_add(relay, pending, pending->rows.bytes);
            continue;
        }
        if (fetched)
            prepare_run(pending);
        visit_run(&tour, pending);
    }
    relay_destroy(relay);
    return database_end(store, error);
}
