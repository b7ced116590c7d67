#include "server/store/sql.h"

#include <string.h>
#include <uv.h>

enum {
    /*
     * For this long after a slow failure, requests fail at once, so that they do not each wait too.
     */
    REST_NS = 200 * 1000 * 1000,
    USUAL_PATIENCE_MS = 120000,
};

static const unsigned char shared_statements[] = {
#include "queries.sql.inc"
};

static const struct sql_value no_values[] = {{.kind = SQL_KIND_END}};

bool sql_is_url(const char *address)
{
    return strstr(address, "postgresql://") == address || strstr(address, "postgres://") == address;
}

void sql_init(struct sql *sql, const char *address, bool may_create)
{
    *sql = (struct sql){.driver = sql_is_url(address) ? &postgres_driver : &sqlite_driver,
                        .address = address,
                        .may_create = may_create,
                        .patience_ms = USUAL_PATIENCE_MS};
    sql->statements =
        (struct sql_statements){.scripts = {sql->driver->dialect, (const char *)shared_statements}};
}

static void disconnect(struct sql *sql)
{
    if (sql->connection)
        sql->driver->disconnect(sql);
    sql->connection = NULL;
}

void sql_finish(struct sql *sql)
{
    disconnect(sql);
    arena_finish(&sql->arena);
}

bool sql_ok(const struct sql *sql)
{
    return sql->failure.code == ERROR_NONE;
}

void sql_fail(struct sql *sql, const char *cause)
{
    /* A URL may hold a password. */
    if (sql_ok(sql))
        error_set(&sql->failure, ERROR_STORAGE, "cannot use %s: %.*s",
                  sql_is_url(sql->address) ? "PostgreSQL" : sql->address, (int)strcspn(cause, "\n"),
                  cause);
}

static void rest(struct sql *sql)
{
    sql->resting_until_ns = uv_hrtime() + REST_NS;
}

void sql_give_up(struct sql *sql, const char *cause)
{
    sql_fail(sql, cause);
    rest(sql);
}

void sql_query(struct sql *sql, const char *name, const struct sql_value *parameters,
               sql_visitor *visit, void *context)
{
    const int slot = sql_slot(&sql->statements, name, &sql->arena);
    if (sql_ok(sql))
        sql->driver->send(sql, &(struct sql_request){slot, sql->statements.slots[slot].text,
                                                     parameters ? parameters : no_values, visit,
                                                     context});
}

void sql_run(struct sql *sql, const char *name, const struct sql_value *parameters)
{
    sql_query(sql, name, parameters, NULL, NULL);
}

void sql_run_script(struct sql *sql, const char *script)
{
    for (const char *end; sql_ok(sql) && (end = strstr(script, ";\n")); script = end + 1)
        sql->driver->send(sql, &(struct sql_request){.slot = -1,
                                                     .text = arena_prefix(&sql->arena, script,
                                                                          (size_t)(end - script)),
                                                     .parameters = no_values});
}

bool sql_wait(struct sql *sql)
{
    if (sql_ok(sql))
        sql->driver->wait(sql);
    return sql_ok(sql);
}

void sql_take_integer(void *integer, const struct sql_value *row)
{
    *(int64_t *)integer = row[0].integer;
}

int64_t sql_find_integer(struct sql *sql, const char *name)
{
    int64_t integer = 0;
    sql_query(sql, name, NULL, sql_take_integer, &integer);
    sql_wait(sql);
    return integer;
}

static bool connect_anew(struct sql *sql)
{
    if (uv_hrtime() < sql->resting_until_ns)
        return false;
    sql->failure.code = ERROR_NONE;
    sql->generation++;
    sql->driver->connect(sql);
    sql_run(sql, "configure", NULL);
    if (!sql_wait(sql))
        rest(sql);
    return sql_ok(sql);
}

bool sql_attempt(struct sql *sql, void (*work)(struct sql *, void *), void *context,
                 struct error *error)
{
    for (int attempts = sql->connection ? 2 : 1; attempts--; disconnect(sql)) {
        if (sql->connection || connect_anew(sql))
            work(sql, context);
        if (sql_wait(sql))
            return true;
    }
    *error = sql->failure;
    return false;
}
