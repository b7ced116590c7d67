#include "store/runs.h"

bool store_forget(struct store *store, char *const *prefixes, size_t count,
                  struct name_list *forgotten, struct arena *arena, struct error *error)
{
    database_begin(store, STORE_WRITE);
    /* All are found first: a removal could make an ambiguous prefix mean one run. */
    int64_t *runs = arena_alloc(arena, count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = find_by_prefix(store, prefixes[i]);
    for (size_t i = 0; i < count; i++) {
        sqlite3_stmt *row = database_query(store, "run", SQL_VALUES(sql_integer(runs[i])));
        if (!database_next_row(store, row))
            continue;
        forgotten->names =
            arena_grow(arena, forgotten->names, forgotten->count, sizeof *forgotten->names);
        forgotten->names[forgotten->count++] = arena_string(arena, database_text(row, 0));
        database_change(store, "delete_run", SQL_VALUES(sql_integer(runs[i])));
    }
    return database_end(store, error);
}
