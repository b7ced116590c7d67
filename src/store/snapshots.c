#include "store/snapshots.h"

#include "base/hash.h"
#include "report/report_json.h"
#include "store/database.h"

static void read_pin(struct store *store, const char *repository, struct pin *pin,
                     struct arena *arena)
{
    enum { KEY, SEQUENCE, ETAG, ENTRIES };
    *pin = (struct pin){0};
    sqlite3_stmt *row = database_query(store, "find_pin", SQL_VALUES(sql_text(repository)));
    if (database_next_row(store, row))
        *pin = (struct pin){
            .key = arena_string(arena, database_text(row, KEY)),
            .sequence = (uint64_t)sqlite3_column_int64(row, SEQUENCE),
            .etag = arena_string(arena, database_text(row, ETAG)),
            .entries = (uint64_t)sqlite3_column_int64(row, ENTRIES),
        };
    sqlite3_reset(row);
}

bool snapshots_find_pin(struct store *store, const char *repository, struct pin *pin,
                        struct arena *arena, struct error *error)
{
    database_begin(store, STORE_READ);
    read_pin(store, repository, pin, arena);
    return database_end(store, error);
}

bool snapshots_forget(struct store *store, const char *repository, struct error *error)
{
    database_begin(store, STORE_WRITE);
    database_change(store, "forget_snapshot", SQL_VALUES(sql_text(repository)));
    const bool found = sqlite3_changes(store->connection);
    return database_end(store, error) &&
           (found || FAIL(error, ERROR_INPUT, "nothing was synced from it"));
}

void snapshots_begin_swap(struct store *store, const char *repository, struct pin *pin,
                          struct arena *arena)
{
    database_begin(store, STORE_WRITE);
    read_pin(store, repository, pin, arena);
}

int64_t snapshots_replace(struct store *store, const char *repository, const struct pin *pin)
{
    database_change(store, "forget_snapshot", SQL_VALUES(sql_text(repository)));
    return database_change(store, "add_snapshot",
                           SQL_VALUES(sql_text(repository), sql_text(pin->key),
                                      sql_integer((int64_t)pin->sequence), sql_text(pin->etag)));
}

void snapshots_add_entry(struct store *store, int64_t snapshot, const struct identity *identity,
                         uint64_t reports, const char *summary, const char *details)
{
    struct json_writer whole = {0}, family = {0};
    identity_write(&whole, NULL, identity);
    identity_write(&family, NULL,
                   &(struct identity){.api = identity->api,
                                      .vendor_id = identity->vendor_id,
                                      .type = identity->type,
                                      .driver_name = identity->driver_name});
    const uint32_t vendor = identity->vendor_id.known ? identity->vendor_id.value : 0;
    const uint32_t device = identity->device_id.known ? identity->device_id.value : 0;
    int64_t shared =
        database_find(store, "find_crowd_summary",
                      SQL_VALUES(sql_integer(snapshot), sql_integer((int64_t)hash_text(summary)),
                                 sql_text(summary)));
    if (!shared)
        shared = database_change(store, "add_crowd_summary",
                                 SQL_VALUES(sql_integer(snapshot),
                                            sql_integer((int64_t)hash_text(summary)),
                                            sql_text(summary)));
    const int64_t entry =
        database_change(store, "add_crowd_entry",
                        SQL_VALUES(sql_integer(snapshot), sql_integer(vendor), sql_integer(device),
                                   sql_text(identity->name), sql_text(whole.text),
                                   sql_integer(shared), sql_integer((int64_t)reports)));
    database_change(store, "add_crowd_details", SQL_VALUES(sql_integer(entry), sql_text(details)));
    database_change(store, "count_crowd_family",
                    SQL_VALUES(sql_integer(snapshot), sql_integer(vendor), sql_text(family.text),
                               sql_integer(shared), sql_integer((int64_t)reports)));
    json_writer_finish(&whole);
    json_writer_finish(&family);
}

bool snapshots_end_swap(struct store *store, const struct error *refusal, struct error *error)
{
    if (refusal && database_ok(store))
        store->failure = *refusal;
    return database_end(store, error);
}
