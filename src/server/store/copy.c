/* Backups. A copy has the schema's version of its source, which is only read. */
#include "server/store/internal.h"

struct transfer {
    struct sql *to;
    const char *statement;
};

static void put_row(void *context, const struct sql_value *row)
{
    const struct transfer *transfer = context;
    sql_run(transfer->to, transfer->statement, row);
}

static void copy_tables(struct sql *from, struct sql *to, int64_t version)
{
    const struct sql_value *since = SQL_VALUES(sql_integer(0));
    const struct {
        int first_version;
        const char *read, *write;
        const struct sql_value *parameters;
    } tables[] = {
        {1, "every_repository", "add_repository", NULL},
        {1, "rulings_since", "set_trust", since},
        {1, "identities_since", "add_identity", since},
        {1, "outcomes_since", "add_outcome", since},
        {1, "ballots_since", "add_ballot", since},
        {1, "every_report", "add_report", NULL},
        {2, "every_introduction", "add_introduction", NULL},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(tables) && tables[i].first_version <= version; i++) {
        struct transfer transfer = {to, tables[i].write};
        sql_query(from, tables[i].read, tables[i].parameters, put_row, &transfer);
        sql_wait(from);
    }
}

struct source {
    struct sql sql;
    int64_t version;
};

static void begin_reading(struct sql *sql, void *context)
{
    struct source *source = context;
    sql_run(sql, "begin_read", NULL);
    source->version = ledger_inspect(sql);
}

static void fill_copy(struct sql *to, void *context)
{
    struct source *source = context;
    ledger_begin_write(to);
    if (ledger_inspect(to))
        sql_fail(to, "it already holds a repository; choose a new database");
    ledger_migrate(to, 0, source->version);
    if (sql_wait(to))
        copy_tables(&source->sql, to, source->version);
    if (!sql_wait(&source->sql) && sql_ok(to))
        to->failure = source->sql.failure;
    sql_run(to, "commit", NULL);
}

bool ledger_copy(const char *from, const char *to, struct error *error)
{
    struct source source;
    struct sql target;
    sql_init(&source.sql, from, false);
    sql_init(&target, to, true);
    const bool ok = ledger_check_address(from, false, error) &&
                    sql_attempt(&source.sql, begin_reading, &source, error) &&
                    ledger_check_address(to, true, error) &&
                    sql_attempt(&target, fill_copy, &source, error);
    sql_finish(&target);
    sql_finish(&source.sql);
    return ok;
}
