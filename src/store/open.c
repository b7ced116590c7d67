/* Opening a database: whose it is, which version, and how it is journalled. */
#include "store/database.h"

#include "base/alloc.h"
#include "sql/remote.h"
#include "store/frozen.h"
#include "store/functions.h"
#include "store/location.h"
#include "store/runs.h"
#include "store/salvage.h"
#include "system/folder.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { APPLICATION_ID = 0x47505554 /* "GPUT" */ };

static const unsigned char runs_migration[] = {
#include "001_runs.sql.inc"
};

static const unsigned char left_out_migration[] = {
#include "002_left_out.sql.inc"
};

/* A database's `user_version` is how many of these it has had. A released one never changes. */
static const unsigned char *const migrations[] = {runs_migration, left_out_migration};

enum { LATEST_VERSION = ARRAY_LENGTH(migrations) };

static void execute(struct store *store, const char *sql)
{
    if (database_ok(store))
        database_check(store, sqlite3_exec(store->connection, sql, NULL, NULL, NULL));
}

/* A URI, so that a name such as ":memory:" or "file:x" is a file like any other. */
static const char *file_uri(struct store *store, const char *query)
{
    const char *uri = store->path[0] == '/' ? "file://" : "file:";
    if (store->path[0] == ':')
        uri = "file:./";
    for (const char *rest = store->path; *rest;) {
        const size_t plain = strcspn(rest, "%?#");
        uri = plain ? arena_format(&store->arena, "%s%.*s", uri, (int)plain, rest)
                    : arena_format(&store->arena, "%s%%%02x", uri, (unsigned char)*rest);
        rest += plain ? plain : 1;
    }
    return arena_format(&store->arena, "%s?%s", uri, query);
}

/* 0, or libuv's error. */
static int check_access(const char *path, int mode)
{
    uv_fs_t request;
    const int status = uv_fs_access(NULL, &request, path, mode, NULL);
    uv_fs_req_cleanup(&request);
    return status;
}

/* 0 if there is none. */
static uint64_t file_size(const char *path)
{
    uv_fs_t request;
    const uint64_t size = uv_fs_stat(NULL, &request, path, NULL) == 0 ? request.statbuf.st_size : 0;
    uv_fs_req_cleanup(&request);
    return size;
}

/* SQLite is asked for the journals' names, since it puts them beside a symbolic link's target. */
static bool has_journal(const struct store *store)
{
    const char *name = sqlite3_db_filename(store->connection, "main");
    return name && *name &&
           (file_size(sqlite3_filename_wal(name)) || file_size(sqlite3_filename_journal(name)));
}

static void connect_to(struct store *store, const char *uri)
{
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    database_disconnect(store);
    if (!database_check(store, sqlite3_open_v2(uri, &store->connection, flags, NULL)))
        return;
    database_wait_for_locks(store, DATABASE_BUSY_MS);
    /* Closing would otherwise fold a leftover log into a file that may not be ours. */
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_journal(store),
                      NULL);
    execute(store, "PRAGMA foreign_keys = ON");
}

static void refuse_newer(struct store *store, int version)
{
    error_set(&store->failure, ERROR_STORAGE,
              "the database %s is from a newer gputraits (schema %d; this one knows %d); "
              "update gputraits",
              store->path, version, LATEST_VERSION);
    store->failure.remedy = REMEDY_OTHER_DATABASE;
}

/* The version of the schema, which is 0 in an empty file. Refuses what this program cannot use. */
static int inspect(struct store *store)
{
    sqlite3_stmt *row = database_query(store, "inspect", NULL);
    if (!database_next_row(store, row))
        return 0;
    const int application = sqlite3_column_int(row, 0), version = sqlite3_column_int(row, 1);
    const bool empty = !application && !version && !sqlite3_column_int(row, 2);
    sqlite3_reset(row);
    if (!application &&
        sqlite3_table_column_metadata(store->connection, "main", "repository", "signing_seed", NULL,
                                      NULL, NULL, NULL, NULL) == SQLITE_OK)
        error_set(&store->failure, ERROR_STORAGE,
                  "%s is a repository, which is for gputraits-server; 'gputraits sync' reads one "
                  "through its URL",
                  store->path);
    else if (!empty && (application != APPLICATION_ID || version < 1))
        database_check(store, SQLITE_NOTADB);
    else if (version > LATEST_VERSION)
        refuse_newer(store, version);
    return version;
}

static void give_checksums(struct store *store)
{
    for (int64_t run = 0; (run = database_find(store, "run_after", SQL_VALUES(sql_integer(run))));)
        give_checksum(store, run);
}

static void migrate(struct store *store)
{
    functions_register(store);
    database_begin(store, STORE_WRITE);
    /* Another process may have got here first. */
    for (int version = inspect(store); database_ok(store) && version < LATEST_VERSION; version++) {
        execute(store, (const char *)migrations[version]);
        execute(store,
                arena_format(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                             APPLICATION_ID, version + 1));
        /* A reader migrates only a temporary copy, which has no use for checksums. */
        if (version == 1 && store->mode == STORE_WRITE)
            give_checksums(store);
    }
    struct error failure;
    if (!database_end(store, &failure))
        store->failure = failure;
}

static void choose_journal(struct store *store)
{
    enum { PAUSE_MS = 5 };
    /* With WAL, NORMAL loses nothing when a process dies, and never corrupts. */
    const char *sql = file_is_remote(store->path)
                          ? "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL"
                          : "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
    /* A change of mode upgrades a read lock, for which SQLite does not call the busy handler. */
    const uint64_t deadline_ns = uv_hrtime() + DATABASE_BUSY_MS * UINT64_C(1000000);
    int status;
    while ((status = sqlite3_exec(store->connection, sql, NULL, NULL, NULL)) == SQLITE_BUSY &&
           uv_hrtime() < deadline_ns)
        uv_sleep(PAUSE_MS);
    database_check(store, status);
}

/*
 * Names a marker file that exists while the database is being created. With the marker, an empty
 * database is one whose creator was killed. Without it, the database has lost its contents.
 */
static const char *creation_mark(struct store *store)
{
    return arena_format(&store->arena, "%s-creating", store->path);
}

static void mark_creation(struct store *store)
{
    uv_fs_t request;
    const int file = uv_fs_open(NULL, &request, creation_mark(store),
                                UV_FS_O_CREAT | UV_FS_O_WRONLY, 0666, NULL);
    uv_fs_req_cleanup(&request);
    if (file >= 0)
        uv_fs_close(NULL, &request, file, NULL);
}

static void unmark_creation(struct store *store)
{
    uv_fs_t request;
    uv_fs_unlink(NULL, &request, creation_mark(store), NULL);
    uv_fs_req_cleanup(&request);
}

static void open_to_write(struct store *store)
{
    if (!folder_create_for(store->path, &store->failure)) {
        store->failure.remedy = REMEDY_OTHER_DATABASE;
        return;
    }
    if (check_access(store->path, F_OK) == UV_ENOENT)
        mark_creation(store);
    connect_to(store, file_uri(store, "mode=rwc"));
    if (database_ok(store) && sqlite3_db_readonly(store->connection, "main"))
        database_check(store, SQLITE_READONLY);
    const int version = inspect(store);
    if (database_ok(store))
        choose_journal(store);
    /*
     * By default, a statement with triggers keeps its undo data in a temporary file. That is slow,
     * and a container may have no temporary folder.
     */
    execute(store, "PRAGMA temp_store = MEMORY");
    if (database_ok(store) && version < LATEST_VERSION)
        migrate(store);
    if (database_ok(store))
        unmark_creation(store);
}

/* Switches the connection to a temporary copy of the database, which is deleted on closing. */
static void copy_aside(struct store *store)
{
    sqlite3 *copy;
    int status = sqlite3_open("", &copy);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    if (backup) {
        status = sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
    }
    database_find(store, "application", NULL); /* A frozen file may have changed meanwhile. */
    database_disconnect(store);
    store->connection = copy;
    database_check(store, backup ? status : SQLITE_NOMEM);
    execute(store, "PRAGMA foreign_keys = ON");
}

static void connect_frozen(struct store *store)
{
    store->failure.code = ERROR_NONE;
    connect_to(store, file_uri(store, "mode=ro&immutable=1"));
    frozen_watch(store);
}

/* Treating a missing database as empty would lose a stored `no`, or export an empty backup. */
static void refuse_absent(struct store *store, bool has_file)
{
    error_set(&store->failure, ERROR_STORAGE,
              "there is no database at %s%s; check the path and that its disk is mounted, or make "
              "one with 'gputraits probe', 'import' or 'sync'",
              store->path, has_file ? ", only an empty file" : "");
}

/*
 * Lets a reader use a database of an older schema. If no result needs correcting, a view supplies
 * the missing column. Otherwise a temporary copy is migrated, or the file itself if it is writable
 * and too large to copy for each reading. `writable` is the result of check_access().
 */
static void read_as_latest(struct store *store, int version, int writable)
{
    enum { MOST_COPIED_BYTES = 4 << 20 };
    if (version == 1 && !database_find(store, "needs_mending", NULL)) {
        execute(store, "PRAGMA temp_store = MEMORY");
        database_change(store, "read_schema_1_as_2", NULL);
    } else if (writable == 0 && store->mode != STORE_SALVAGE &&
               !sqlite3_db_readonly(store->connection, "main") &&
               file_size(store->path) > MOST_COPIED_BYTES) {
        store->mode = STORE_WRITE;
        open_to_write(store);
    } else {
        if (writable != UV_ENOENT)
            copy_aside(store);
        migrate(store);
    }
}

static void open_to_read(struct store *store, bool must_exist)
{
    const int writable = check_access(store->path, W_OK);
    const bool is_new = writable != UV_ENOENT && check_access(creation_mark(store), F_OK) == 0;
    connect_to(store, writable == UV_ENOENT ? ":memory:" : file_uri(store, "mode=rw"));
    /*
     * A reader of a WAL database creates files beside it. A user who may not write either cannot
     * create them, or leaves files that lock the owner out. If there is no journal, the main file
     * holds everything, so it can be read as frozen: see frozen.h.
     */
    const bool may_freeze = writable != UV_ENOENT && frozen_is_needed(store) && !has_journal(store);
    if (may_freeze && writable != 0)
        connect_frozen(store);
    int version = inspect(store);
    /* A read-only folder or a full disk also keeps a reader from creating those files. */
    const int status = sqlite3_errcode(store->connection);
    if (may_freeze &&
        (status == SQLITE_READONLY || status == SQLITE_CANTOPEN || status == SQLITE_IOERR)) {
        connect_frozen(store);
        version = inspect(store);
    }
    if (database_ok(store) && version == 0 && !is_new &&
        (must_exist || location_is_cut_off(store->path)))
        refuse_absent(store, writable != UV_ENOENT);
    if (database_ok(store) && version < LATEST_VERSION)
        read_as_latest(store, version, writable);
}

/* Moves to a private database that holds whatever can still be read of the runs. */
static void open_to_salvage(struct store *store)
{
    store->failure.code = ERROR_NONE;
    store->salvaged = true;
    connect_to(store, file_uri(store, "mode=ro"));
    /* SQLite then passes over the parts of a schema that it cannot parse. */
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, NULL);
    /* Ownership is told by the header alone, since the schema may be what is damaged. */
    if (database_find(store, "application", NULL) != APPLICATION_ID)
        database_check(store, SQLITE_NOTADB);
    if (database_ok(store))
        copy_aside(store);
    sqlite3 *source = store->connection;
    database_forget_statements(store);
    store->connection = NULL;
    if (database_ok(store))
        connect_to(store, "");
    if (database_ok(store))
        migrate(store);
    if (database_ok(store))
        salvage_copy(store, source);
    sqlite3_close(source);
}

struct store *store_open(const char *path, enum store_mode mode, struct error *error)
{
    struct store *store = alloc_zeroed(1, sizeof *store);
    store->mode = mode;
    store->path = store_path(path, &store->arena, &store->failure);
    /* SQLite takes a file of one byte for an empty one, and would write over it. */
    if (store->path && file_size(store->path) == 1)
        database_check(store, SQLITE_NOTADB);
    if (store->path && database_ok(store)) {
        if (mode == STORE_WRITE)
            open_to_write(store);
        else
            open_to_read(store, mode != STORE_PEEK && location_is_named(path));
    }
    if (mode == STORE_SALVAGE)
        salvage_check(store);
    if (mode == STORE_SALVAGE && !database_ok(store) && store->met_damage)
        open_to_salvage(store);
    if (database_ok(store))
        functions_register(store);
    if (!database_ok(store)) {
        *error = store->failure;
        store_close(store);
        return NULL;
    }
    sqlite3_db_config(store->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return store;
}

bool store_was_salvaged(const struct store *store)
{
    return store->salvaged;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    database_disconnect(store);
    arena_finish(&store->arena);
    free(store);
}
