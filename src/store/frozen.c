#include "store/frozen.h"

#include <uv.h>

bool frozen_is_needed(struct store *store)
{
    enum { READ_VERSION_OFFSET = 19, READ_VERSION_WAL = 2 };
    /* Through SQLite's own descriptor, since closing another would drop the process's locks. */
    sqlite3_file *file = NULL;
    unsigned char version = 0;
    if (database_ok(store) &&
        sqlite3_file_control(store->connection, "main", SQLITE_FCNTL_FILE_POINTER, &file) ==
            SQLITE_OK &&
        file->pMethods)
        file->pMethods->xRead(file, &version, 1, READ_VERSION_OFFSET);
    return version == READ_VERSION_WAL;
}

struct watch {
    struct store *store;
    uv_timespec_t changed_at;
};

static uv_timespec_t time_of_change(const struct store *store)
{
    uv_fs_t request = {0};
    uv_fs_stat(NULL, &request, store->path, NULL);
    const uv_timespec_t time = request.statbuf.st_mtim;
    uv_fs_req_cleanup(&request);
    return time;
}

static int on_statement_end(unsigned event, void *context, void *statement, void *duration)
{
    (void)event, (void)duration;
    const struct watch *watch = context;
    if (!sqlite3_get_autocommit(sqlite3_db_handle(statement)))
        return 0;
    const uv_timespec_t time = time_of_change(watch->store);
    /* This replaces any earlier failure, since the change may have looked like damage. */
    if (time.tv_sec != watch->changed_at.tv_sec || time.tv_nsec != watch->changed_at.tv_nsec)
        error_set(&watch->store->failure, ERROR_STORAGE,
                  "the database %s changed while it was being read; try again", watch->store->path);
    return 0;
}

void frozen_watch(struct store *store)
{
    struct watch *watch = arena_alloc(&store->arena, 1, sizeof *watch);
    *watch = (struct watch){store, time_of_change(store)};
    if (database_ok(store))
        sqlite3_trace_v2(store->connection, SQLITE_TRACE_PROFILE, on_statement_end, watch);
}
