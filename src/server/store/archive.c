/* Reading a report back. */
#include "server/store/internal.h"

#include "base/alloc.h"
#include "crowd/protocol/api.h"

#include <stdlib.h>
#include <zstd.h>

struct reading {
    struct sql *sql;
    const struct sql_value *parameters;
    char *body;
    size_t length;
};

static void unpack_body(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    reading->body = alloc_resize(reading->body, API_MAX_SUBMISSION_BYTES, 1);
    reading->length =
        ZSTD_decompress(reading->body, API_MAX_SUBMISSION_BYTES, row[0].bytes, row[0].length);
    if (ZSTD_isError(reading->length))
        sql_fail(reading->sql, "a report is damaged; restore a backup");
}

static void read_report(struct sql *sql, void *context)
{
    const struct reading *reading = context;
    sql_query(sql, "report_body", reading->parameters, unpack_body, context);
}

bool ledger_read_report(struct ledger *ledger, const char *key, const char *report_id, char **body,
                        size_t *length, struct error *error)
{
    struct reading reading = {.sql = &ledger->sql,
                              .parameters = SQL_VALUES(sql_text(key), sql_text(report_id))};
    if (!sql_attempt(&ledger->sql, read_report, &reading, error)) {
        free(reading.body);
        return false;
    }
    *body = reading.body;
    *length = reading.length;
    return true;
}
