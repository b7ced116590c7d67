#include "store/queue.h"

#include "store/database.h"

void parcel_list_add(struct parcel_list *list, struct parcel parcel, struct arena *arena)
{
    list->parcels = arena_grow(arena, list->parcels, list->count, sizeof parcel);
    list->parcels[list->count++] = parcel;
}

static const char *copy_text(sqlite3_stmt *row, int column, struct arena *arena)
{
    return arena_string(arena, database_text(row, column));
}

bool queue_read(struct store *store, const char *repository, struct queue_state *state,
                struct arena *arena, struct error *error)
{
    const struct sql_value *where = SQL_VALUES(sql_text(repository));
    *state = (struct queue_state){0};
    database_begin(store, STORE_READ);
    struct name_list *unsent = &state->unsent;
    sqlite3_stmt *row = database_query(store, "unsent_runs", where);
    while (database_next_row(store, row)) {
        unsent->names = arena_grow(arena, unsent->names, unsent->count, sizeof *unsent->names);
        unsent->names[unsent->count++] = copy_text(row, 0, arena);
    }
    row = database_query(store, "waiting_parcels", where);
    while (database_next_row(store, row)) {
        const struct parcel parcel = {copy_text(row, 0, arena), copy_text(row, 1, arena),
                                      copy_text(row, 2, arena)};
        parcel_list_add(&state->waiting, parcel, arena);
    }
    row = database_query(store, "last_parcel", where);
    state->ever_used = database_next_row(store, row);
    if (state->ever_used)
        state->last_sent = copy_text(row, 0, arena);
    return database_end(store, error);
}

static const char *kind_of(const struct parcel *parcel)
{
    return parcel->payload ? "report" : "retraction";
}

bool queue_add(struct store *store, const char *repository, const struct parcel_list *list,
               struct error *error)
{
    database_begin(store, STORE_WRITE);
    for (size_t i = 0; i < list->count; i++) {
        const struct parcel *parcel = &list->parcels[i];
        database_change(store, "add_parcel",
                        SQL_VALUES(sql_text(repository), sql_text(parcel->id),
                                   sql_text(kind_of(parcel)), sql_text(parcel->run_id),
                                   sql_text(parcel->payload)));
    }
    return database_end(store, error);
}

bool queue_settle(struct store *store, const char *repository, const struct parcel *parcel,
                  enum queue_result result, struct error *error)
{
    static const char *const states[] = {
        [QUEUE_ACCEPTED] = "accepted", [QUEUE_REFUSED] = "refused", [QUEUE_FAILED] = "waiting"};
    database_begin(store, STORE_WRITE);
    database_change(store, "settle_parcel",
                    SQL_VALUES(sql_text(repository), sql_text(parcel->id),
                               sql_text(kind_of(parcel)), sql_text(states[result])));
    return database_end(store, error);
}
