/* Opening and migrating a repository. */
#include "server/store/internal.h"

#include "base/alloc.h"
#include "sql/remote.h"
#include "system/folder.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

static const unsigned char repository_migration[] = {
#include "001_repository.sql.inc"
};

static const unsigned char introductions_migration[] = {
#include "002_introductions.sql.inc"
};

static const unsigned char runtimes_migration[] = {
#include "003_runtimes.sql.inc"
};

/* A released one never changes. */
static const unsigned char *const migrations[] = {repository_migration, introductions_migration,
                                                  runtimes_migration};

enum { LATEST_VERSION = ARRAY_LENGTH(migrations) };

uint64_t secrets_hash(const struct secrets *secrets, const void *bytes, size_t length)
{
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, bytes, length, secrets->hash_key);
    return le64toh(hash);
}

void ledger_begin_write(struct sql *sql)
{
    sql_run(sql, "begin_write", NULL);
    sql_run(sql, "lock", NULL);
}

int64_t ledger_begin_change(struct sql *sql)
{
    ledger_begin_write(sql);
    const int64_t next = sql_find_integer(sql, "revision") + 1;
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    return MAXIMUM(next, now.tv_sec * 1000000 + now.tv_usec);
}

void ledger_commit_change(struct sql *sql, int64_t revision)
{
    sql_run(sql, "set_revision", SQL_VALUES(sql_integer(revision)));
    sql_run(sql, "commit", NULL);
}

struct tables {
    bool ours, any;
};

static void note_table(void *context, const struct sql_value *row)
{
    struct tables *tables = context;
    tables->ours |= strcmp(row[0].bytes, "repository") == 0;
    tables->any = true;
}

int64_t ledger_inspect(struct sql *sql)
{
    struct tables tables = {0};
    sql_query(sql, "tables", NULL, note_table, &tables);
    if (sql_wait(sql) && tables.any && !tables.ours)
        sql_fail(sql, "it holds other tables; a repository needs a database of its own");
    const int64_t version = tables.ours ? sql_find_integer(sql, "version") : 0;
    if (!version && !sql->may_create)
        sql_fail(sql, "it holds no repository");
    if (version < 0 || version > LATEST_VERSION)
        sql_fail(sql, "it is from a newer gputraits-server; update this one");
    return version;
}

void ledger_migrate(struct sql *sql, int64_t version, int64_t wanted)
{
    for (; sql_ok(sql) && version < wanted; version++)
        sql_run_script(sql, (const char *)migrations[version]);
}

static void take_secrets(void *context, const struct sql_value *row)
{
    struct ledger *ledger = context;
    struct secrets *secrets = &ledger->secrets;
    if (row[0].length != sizeof secrets->signing_seed ||
        row[1].length != sizeof secrets->hash_key) {
        sql_fail(&ledger->sql, "its keys are damaged; restore a backup");
        return;
    }
    memcpy(secrets->signing_seed, row[0].bytes, row[0].length);
    memcpy(secrets->hash_key, row[1].bytes, row[1].length);
}

struct opening {
    struct ledger *ledger;
    bool created;
};

static void open_repository(struct sql *sql, void *context)
{
    struct opening *opening = context;
    int64_t version = ledger_inspect(sql);
    if (version < LATEST_VERSION) {
        ledger_begin_write(sql);
        version = ledger_inspect(sql); /* Another process may have got here first. */
        ledger_migrate(sql, version, LATEST_VERSION);
        struct secrets fresh;
        randombytes_buf(&fresh, sizeof fresh);
        opening->created = !version;
        if (opening->created)
            sql_run(sql, "create_repository",
                    SQL_VALUES(sql_bytes(fresh.signing_seed, sizeof fresh.signing_seed),
                               sql_bytes(fresh.hash_key, sizeof fresh.hash_key)));
        sql_run(sql, "set_version", SQL_VALUES(sql_integer(LATEST_VERSION)));
        sql_run(sql, "commit", NULL);
    }
    sql_query(sql, "secrets", NULL, take_secrets, opening->ledger);
}

bool ledger_check_address(const char *address, bool may_create, struct error *error)
{
    if (sql_is_url(address))
        return true;
    if (strstr(address, "://"))
        return FAIL(error, ERROR_INPUT, "a database is a path, or a postgresql:// URL");
    struct stat file;
    /* SQLite takes a file of one byte for an empty one, and would write over it. */
    if (stat(address, &file) == 0)
        return file.st_size != 1 ||
               FAIL(error, ERROR_STORAGE, "cannot use %s: file is not a database", address);
    if (may_create)
        return folder_create_for(address, error);
    return FAIL(error, ERROR_STORAGE,
                "cannot use %s: %s; check the path, or make a repository there with 'serve'",
                address, strerror(errno));
}

struct ledger *ledger_open(const char *address, bool *created, struct error *error)
{
    if (sodium_init() < 0)
        abort();
    if (!ledger_check_address(address, created, error))
        return NULL;
    struct opening opening = {.ledger = alloc_zeroed(1, sizeof(struct ledger))};
    sql_init(&opening.ledger->sql, address, created);
    if (!sql_attempt(&opening.ledger->sql, open_repository, &opening, error)) {
        ledger_close(opening.ledger);
        return NULL;
    }
    opening.ledger->sql.may_create = false;
    if (created)
        *created = opening.created;
    return opening.ledger;
}

void ledger_close(struct ledger *ledger)
{
    if (ledger)
        sql_finish(&ledger->sql);
    free(ledger);
}

void ledger_hurry(struct ledger *ledger)
{
    enum { PATIENCE_MS = 5000 };
    ledger->sql.patience_ms = PATIENCE_MS;
}

const struct secrets *ledger_secrets(const struct ledger *ledger)
{
    return &ledger->secrets;
}

static void start_serving(struct sql *sql, void *context)
{
    (void)context;
    if (!sql_is_url(sql->address))
        sql_run(sql, file_is_remote(sql->address) ? "serve_remotely" : "serve_locally", NULL);
    ledger_commit_change(sql, ledger_begin_change(sql));
}

bool ledger_start_serving(struct ledger *ledger, struct error *error)
{
    return sql_attempt(&ledger->sql, start_serving, NULL, error);
}
