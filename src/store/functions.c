#include "store/functions.h"

#include "base/hash.h"
#include "report/plausible.h"

static void is_credible(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *time = (const char *)sqlite3_value_text(arguments[0]);
    sqlite3_result_int(call, time && report_time_is_credible(time));
}

static void hash_verdicts(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *verdicts = (const char *)sqlite3_value_text(arguments[0]);
    sqlite3_result_int64(call, (int64_t)(hash_text(verdicts ? verdicts : "") >> 1));
}

static void add(struct store *store, const char *name, int argument_count,
                void (*function)(sqlite3_context *, int, sqlite3_value **))
{
    database_check(store, sqlite3_create_function(store->connection, name, argument_count,
                                                  SQLITE_UTF8, NULL, function, NULL, NULL));
}

void functions_register(struct store *store)
{
    add(store, "is_credible", 1, is_credible);
    add(store, "outcome_hash", 1, hash_verdicts);
}
