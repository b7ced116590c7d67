/* Waiting for another process's lock. */
#include "store/database.h"

#include <uv.h>

enum { LONGEST_PAUSE_MS = 20 };

/*
 * Returns a number that changes whenever any process writes to the database's files. A long
 * transaction changes it too, once the transaction has outgrown its cache.
 */
static uint64_t sign_of_writing(const struct store *store)
{
    const char *name = sqlite3_db_filename(store->connection, "main");
    const char *const paths[] = {name, sqlite3_filename_wal(name)};
    uint64_t sign = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(paths); i++) {
        uv_fs_t request;
        if (uv_fs_stat(NULL, &request, paths[i], NULL) == 0)
            sign += request.statbuf.st_size + (uint64_t)request.statbuf.st_mtim.tv_sec +
                    (uint64_t)request.statbuf.st_mtim.tv_nsec;
        uv_fs_req_cleanup(&request);
    }
    return sign;
}

static int on_busy(void *context, int earlier_calls)
{
    struct store *store = context;
    const uint64_t now_ms = uv_hrtime() / 1000000, sign = sign_of_writing(store);
    if (!earlier_calls || sign != store->waiting.sign) {
        store->waiting.sign = sign;
        store->waiting.since_ms = now_ms;
    }
    if (now_ms - store->waiting.since_ms >= store->waiting.patience_ms)
        return 0;
    uv_sleep((unsigned)MINIMUM(earlier_calls + 1, LONGEST_PAUSE_MS));
    return 1;
}

void database_wait_for_locks(struct store *store, uint64_t patience_ms)
{
    store->waiting.patience_ms = patience_ms;
    sqlite3_busy_handler(store->connection, on_busy, store);
}
