/* libpq in pipeline mode, with values in binary. Only connecting blocks. */
#include "server/store/sql.h"

#include "base/alloc.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PENDING = 1024, BINARY = 1 };

/* The types' fixed object IDs. */
enum { OID_BYTEA = 17, OID_INT8 = 20, OID_TEXT = 25 };

static const unsigned char dialect[] = {
#include "postgres.sql.inc"
};

struct pending {
    sql_visitor *visit;
    void *context;
};

struct connection {
    PGconn *handle;
    bool prepared[SQL_MAX_STATEMENTS];
    struct pending pending[MOST_PENDING];
    size_t pending_count;
};

static bool check(struct sql *sql, bool ok)
{
    const struct connection *connection = sql->connection;
    if (!ok)
        sql_fail(sql, PQerrorMessage(connection->handle));
    return sql_ok(sql);
}

/*
 * Checks a URL first, so that libpq's messages cannot reveal a password. libpq quotes any part that
 * it cannot parse. If a password holds @ or /, it takes the rest for a host or a port, and quotes
 * that too.
 */
static bool is_well_formed(const char *url)
{
    const char *start = strstr(url, "//") + 2;
    const char *last_at = memrchr(start, '@', strcspn(start, "?"));
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    const bool ok = options && (!last_at || last_at == strpbrk(start, "@/"));
    PQconninfoFree(options);
    return ok;
}

static void postgres_connect(struct sql *sql)
{
    if (!is_well_formed(sql->address)) {
        sql_fail(sql, "the URL is malformed or has an unknown parameter; in a password, write @, / "
                      "and % as %40, %2F and %25");
        return;
    }
    /* The URL comes last, so that it can overrule these. They notice a host that has vanished, and
     * pass over a standby, which may go on showing a yes that the primary has seen refuted. */
    const char *const names[] = {"connect_timeout",      "tcp_user_timeout", "keepalives_idle",
                                 "keepalives_interval",  "client_encoding",  "application_name",
                                 "target_session_attrs", "dbname",           NULL};
    const char *const values[] = {"5",       "10000",     "5", "2", "UTF8", "gputraits-server",
                                  "primary", sql->address};
    struct connection *connection = sql->connection = alloc_zeroed(1, sizeof *connection);
    PGconn *handle = connection->handle = PQconnectdbParams(names, values, true);
    check(sql, PQstatus(handle) == CONNECTION_OK && PQsetnonblocking(handle, true) == 0 &&
                   PQenterPipelineMode(handle));
}

/* PQgetResult() alone would wait for ever on a host whose kernel answers and whose PostgreSQL does
 * not. The wait is in slices, since TLS may hold input that poll() cannot see. */
static PGresult *next_result(struct sql *sql)
{
    enum { SLICE_MS = 50 };
    PGconn *handle = ((struct connection *)sql->connection)->handle;
    for (int silent_ms = 0; sql_ok(sql) && PQisBusy(handle);) {
        const int unsent = PQflush(handle);
        /* Flushing may have read the reply. */
        if (!check(sql, unsent >= 0) || !PQisBusy(handle))
            break;
        struct pollfd socket = {PQsocket(handle), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        silent_ms = poll(&socket, 1, SLICE_MS) > 0 ? 0 : silent_ms + SLICE_MS;
        if (silent_ms >= sql->patience_ms)
            sql_give_up(sql, "it does not answer");
        else
            check(sql, PQconsumeInput(handle));
    }
    return sql_ok(sql) ? PQgetResult(handle) : NULL;
}

static struct sql_value column_value(const PGresult *result, int row, int column)
{
    const char *bytes = PQgetvalue(result, row, column);
    const size_t length = (size_t)PQgetlength(result, row, column);
    uint64_t integer;
    if (PQftype(result, column) == OID_INT8 && length == sizeof integer) {
        memcpy(&integer, bytes, sizeof integer);
        return sql_integer((int64_t)be64toh(integer));
    }
    return PQftype(result, column) == OID_TEXT ? sql_text(bytes) : sql_bytes(bytes, length);
}

static void take_result(struct sql *sql, const struct pending *pending, PGresult *result)
{
    const ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_SINGLE_TUPLE)
        sql_fail(sql, PQresultErrorMessage(result));
    for (int r = 0; pending->visit && r < PQntuples(result); r++) {
        struct sql_value row[SQL_MAX_VALUES + 1] = {0};
        for (int i = 0; i < MINIMUM(PQnfields(result), SQL_MAX_VALUES); i++)
            row[i] = column_value(result, r, i);
        pending->visit(pending->context, row);
    }
    PQclear(result);
}

static void postgres_wait(struct sql *sql)
{
    struct connection *connection = sql->connection;
    if (!connection->pending_count || !check(sql, PQpipelineSync(connection->handle)))
        return;
    for (size_t i = 0; i < connection->pending_count; i++) {
        /* Otherwise libpq holds a whole table in memory. */
        PQsetSingleRowMode(connection->handle);
        for (PGresult *result; (result = next_result(sql));)
            take_result(sql, &connection->pending[i], result);
    }
    connection->pending_count = 0;
    PGresult *end = next_result(sql);
    check(sql, PQresultStatus(end) == PGRES_PIPELINE_SYNC);
    PQclear(end);
}

static void postgres_send(struct sql *sql, const struct sql_request *request)
{
    static const Oid types_by_kind[] = {
        [SQL_KIND_INTEGER] = OID_INT8, [SQL_KIND_TEXT] = OID_TEXT, [SQL_KIND_BYTES] = OID_BYTEA};
    Oid types[SQL_MAX_VALUES];
    const char *values[SQL_MAX_VALUES];
    int lengths[SQL_MAX_VALUES], formats[SQL_MAX_VALUES], count = 0;
    uint64_t integers[SQL_MAX_VALUES];
    for (const struct sql_value *value = request->parameters; value->kind; value++, count++) {
        const bool is_integer = value->kind == SQL_KIND_INTEGER;
        integers[count] = htobe64((uint64_t)value->integer);
        types[count] = types_by_kind[value->kind];
        values[count] = is_integer ? (const char *)&integers[count] : value->bytes;
        lengths[count] = (int)(is_integer ? sizeof *integers : value->length);
        formats[count] = BINARY;
    }

    struct connection *connection = sql->connection;
    char name[16] = "";
    if (request->slot >= 0)
        snprintf(name, sizeof name, "s%d", request->slot);
    if (request->slot < 0 || !connection->prepared[request->slot]) {
        check(sql, PQsendPrepare(connection->handle, name, request->text, count, types));
        connection->pending[connection->pending_count++] = (struct pending){0};
    }
    if (request->slot >= 0)
        connection->prepared[request->slot] = true;
    check(sql,
          PQsendQueryPrepared(connection->handle, name, count, values, lengths, formats, BINARY));
    connection->pending[connection->pending_count++] =
        (struct pending){request->visit, request->context};
    if (connection->pending_count + 2 > MOST_PENDING)
        sql_wait(sql);
}

static void postgres_disconnect(struct sql *sql)
{
    struct connection *connection = sql->connection;
    PQfinish(connection->handle);
    free(connection);
}

const struct sql_driver postgres_driver = {
    (const char *)dialect, postgres_connect, postgres_send, postgres_wait, postgres_disconnect,
};
