#include "server/store/feed.h"

#include "report/names.h"
#include "report/report_json.h"
#include "server/store/internal.h"
#include "sql/verdicts.h"

#include <endian.h>
#include <string.h>

struct feed {
    struct sql *sql;
    struct follower *follower;
};

static void require(const struct feed *feed, bool ok)
{
    if (!ok)
        sql_fail(feed->sql, "it is damaged; restore a backup");
}

static void feed_ruling(void *context, const struct sql_value *row)
{
    const struct follower *follower = ((struct feed *)context)->follower;
    follower->ruling(follower->context, row[0].bytes, trust_from_name(row[2].bytes));
}

static void feed_identity(void *context, const struct sql_value *row)
{
    const struct feed *feed = context;
    struct error error;
    struct arena arena = {0};
    struct identity identity;
    cJSON *document = json_parse(row[2].bytes, row[2].length, &error);
    const struct json root = json_root(document, JSON_OBJECT, &error);
    identity_read(&root, &identity, &arena);
    require(feed, document && json_ok(&root));
    if (sql_ok(feed->sql))
        feed->follower->identity(feed->follower->context, row[0].integer, &identity);
    cJSON_Delete(document);
    arena_finish(&arena);
}

static void feed_verdict_set(void *context, const struct sql_value *row)
{
    const struct feed *feed = context;
    struct error error;
    struct arena arena = {0};
    struct report_adapter results = {0};
    require(feed, verdicts_parse(row[2].bytes, &results, &arena));
    cJSON *document = json_parse(row[3].bytes, row[3].length, &error);
    const struct json root = json_root(document, JSON_OBJECT, &error);
    for (struct json member = {0}; json_next(&root, &member, JSON_NUMBER);)
        *report_new_trait(&results, &arena) =
            (struct trait){.name = member.key,
                           .status = TRAIT_MEASURED,
                           .value = (double)member.index,
                           .probe_version = json_uint32(&member, NULL)};
    require(feed, document && json_ok(&root));
    if (sql_ok(feed->sql))
        feed->follower->verdict_set(feed->follower->context, row[0].integer, &results);
    cJSON_Delete(document);
    arena_finish(&arena);
}

static void feed_ballot(void *context, const struct sql_value *row)
{
    enum { SERIAL, REVISION, KEY, ID, NETWORK, IDENTITY, VERDICT_SET, LEVEL, STARTED_AT, FIGURES };
    const struct feed *feed = context;
    const bool retracted = row[REVISION].integer != row[SERIAL].integer;
    if (retracted && row[SERIAL].integer > feed->follower->revision)
        return;
    const int level = name_index(level_names, LEVEL_COUNT, row[LEVEL].bytes);
    struct feed_ballot ballot = {
        .serial = row[SERIAL].integer,
        .identity = row[IDENTITY].integer,
        .verdict_set = row[VERDICT_SET].integer,
        .retracted = retracted,
        .key = row[KEY].bytes,
        .report_id = row[ID].bytes,
        .started_at = row[STARTED_AT].bytes,
        .network = (uint64_t)row[NETWORK].integer,
        .level = (enum level)level,
        .figure_count = MINIMUM(row[FIGURES].length / sizeof(double), PAYLOAD_MAX_TRAITS),
    };
    for (size_t i = 0; i < ballot.figure_count; i++) {
        uint64_t bits;
        memcpy(&bits, row[FIGURES].bytes + i * sizeof bits, sizeof bits);
        bits = le64toh(bits);
        memcpy(&ballot.figures[i], &bits, sizeof bits);
    }
    require(feed, level >= 0 && feed->follower->ballot(feed->follower->context, &ballot));
}

static void follow(struct sql *sql, void *context)
{
    struct follower *follower = context;
    int64_t latest = sql_find_integer(sql, "revision");
    if (!sql_ok(sql))
        return;
    if (follower->generation != sql->generation || latest < follower->revision) {
        follower->restart(follower->context);
        follower->generation = sql->generation;
        follower->revision = 0;
    }
    if (latest == follower->revision)
        return;
    struct feed feed = {sql, follower};
    const struct sql_value *since = SQL_VALUES(sql_integer(follower->revision));
    sql_run(sql, "begin_read", NULL);
    sql_query(sql, "rulings_since", since, feed_ruling, &feed);
    sql_query(sql, "identities_since", since, feed_identity, &feed);
    sql_query(sql, "outcomes_since", since, feed_verdict_set, &feed);
    sql_query(sql, "ballots_since", since, feed_ballot, &feed);
    sql_query(sql, "revision", NULL, sql_take_integer, &latest);
    sql_run(sql, "commit", NULL);
    sql_wait(sql);
    follower->revision = latest;
}

bool ledger_follow(struct ledger *ledger, struct follower *follower, struct error *error)
{
    return sql_attempt(&ledger->sql, follow, follower, error);
}
