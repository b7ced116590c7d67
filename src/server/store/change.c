#include "server/store/change.h"

#include "report/names.h"
#include "report/report_json.h"
#include "server/store/internal.h"
#include "sql/verdicts.h"

#include <assert.h>
#include <endian.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <uv.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 1 };

struct ballot_row {
    struct sql_value identity_id, identity, verdict_set_id, verdicts, measured, figures;
};

struct submission {
    const char *digest, *level, *started_at;
    struct sql_value body, network;
    struct ballot_row *ballots;
    size_t ballot_count;
};

static struct sql_value take_text(struct json_writer *writer, struct arena *arena)
{
    const struct sql_value value = sql_text(arena_string(arena, writer->text));
    json_writer_finish(writer);
    return value;
}

static uint64_t hash_of(const struct secrets *secrets, struct sql_value value)
{
    return secrets_hash(secrets, value.bytes, value.length);
}

static struct ballot_row make_ballot(const struct report_adapter *adapter,
                                     const struct secrets *secrets, struct arena *arena)
{
    struct ballot_row row = {.verdicts = sql_text(verdicts_format(adapter, arena))};
    struct json_writer writer = {0};
    identity_write(&writer, NULL, &adapter->adapter.identity);
    row.identity = take_text(&writer, arena);

    uint64_t *figures = arena_alloc(arena, adapter->trait_count, sizeof *figures);
    size_t count = 0;
    json_begin_object(&writer, NULL);
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        if (trait->status != TRAIT_MEASURED)
            continue;
        json_write_integer(&writer, trait->name, trait->probe_version);
        const union {
            double value;
            uint64_t bits;
        } figure = {trait->noisy || trait->failure ? NAN : trait->value};
        figures[count++] = htole64(figure.bits);
    }
    json_end_object(&writer);
    row.measured = take_text(&writer, arena);
    row.figures = sql_bytes(figures, count * sizeof *figures);
    row.identity_id = sql_integer((int64_t)hash_of(secrets, row.identity));
    row.verdict_set_id =
        sql_integer((int64_t)(hash_of(secrets, row.verdicts) ^ hash_of(secrets, row.measured)));
    return row;
}

/* A date in the future would be a device's "last run" for good. */
static const char *no_later_than_now(const char *claimed, struct arena *arena)
{
    char now[32];
    const time_t seconds = time(NULL);
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &(struct tm){0}));
    return arena_string(arena, strcmp(claimed, now) < 0 ? claimed : now);
}

void change_init_retraction(struct change *change, const char *key, const char *report_id)
{
    *change = (struct change){0};
    snprintf(change->key, sizeof change->key, "%s", key);
    snprintf(change->report_id, sizeof change->report_id, "%s", report_id);
}

void change_init_submission(struct change *change, const struct secrets *secrets, const char *body,
                            size_t length, const struct envelope *envelope,
                            const struct report *report, uint64_t network)
{
    change_init_retraction(change, envelope->key, report->id);
    struct arena *arena = &change->arena;
    const size_t room = ZSTD_compressBound(length);
    void *packed = arena_alloc(arena, room, 1);
    const size_t packed_length = ZSTD_compress(packed, room, body, length, COMPRESSION_LEVEL);
    assert(!ZSTD_isError(packed_length));
    struct submission *submission = arena_alloc(arena, 1, sizeof *submission);
    *submission = (struct submission){
        .digest = arena_string(arena, envelope->digest),
        .level = level_names[report->level],
        .started_at = no_later_than_now(report->started_at, arena),
        .body = sql_bytes(packed, packed_length),
        .network = sql_integer((int64_t)network),
        .ballots = arena_alloc(arena, report->adapter_count, sizeof(struct ballot_row)),
        .ballot_count = report->adapter_count,
    };
    for (size_t i = 0; i < report->adapter_count; i++)
        submission->ballots[i] = make_ballot(&report->adapters[i], secrets, arena);
    change->submission = submission;
}

void change_finish(struct change *change)
{
    arena_finish(&change->arena);
}

bool changes_collide(const struct change *one, const struct change *other)
{
    return strcmp(one->report_id, other->report_id) == 0 && strcmp(one->key, other->key) == 0;
}

static void note_trust(void *context, const struct sql_value *row)
{
    struct change *change = context;
    change->trust = trust_from_name(row[0].bytes);
}

static void note_report(void *context, const struct sql_value *row)
{
    struct change *change = context;
    change->known = true;
    change->retracted = !row[0].length;
    change->same = change->submission && strcmp(row[0].bytes, change->submission->digest) == 0;
    change->first_ballot = row[1].integer;
    change->last_ballot = row[2].integer;
}

/* The newcomers that count against the quota. A trusted key's do not. */
static uint32_t newcomers_of(const struct change *change)
{
    return change->trust == TRUST_TRUSTED ? 0 : change->newcomers;
}

static enum receipt judge(const struct change *change)
{
    if (change->trust == TRUST_BANNED)
        return RECEIPT_BANNED;
    if (!change->submission)
        return change->known ? RECEIPT_RETRACTED : RECEIPT_UNKNOWN_REPORT;
    const int brought = __builtin_popcount(newcomers_of(change));
    if (!change->known)
        return brought && change->introduced + brought > change->quota ? RECEIPT_OVER_QUOTA
                                                                       : RECEIPT_STORED;
    return change->retracted ? RECEIPT_GONE : change->same ? RECEIPT_DUPLICATE : RECEIPT_CONFLICT;
}

static void add_report(struct sql *sql, const struct change *change, int64_t *next_revision)
{
    const struct submission *submission = change->submission;
    const struct sql_value key = sql_text(change->key), id = sql_text(change->report_id);
    const int64_t first = *next_revision;
    for (size_t i = 0; i < submission->ballot_count; i++) {
        const struct ballot_row *row = &submission->ballots[i];
        const struct sql_value revision = sql_integer((*next_revision)++);
        sql_run(sql, "add_identity", SQL_VALUES(row->identity_id, revision, row->identity));
        if (newcomers_of(change) >> i & 1)
            sql_run(sql, "add_introduction", SQL_VALUES(submission->network, row->identity_id));
        sql_run(sql, "add_outcome",
                SQL_VALUES(row->verdict_set_id, revision, row->verdicts, row->measured));
        sql_run(sql, "add_ballot",
                SQL_VALUES(revision, revision, key, id, submission->network, row->identity_id,
                           row->verdict_set_id, sql_text(submission->level),
                           sql_text(submission->started_at), row->figures));
    }
    sql_run(sql, "add_report",
            SQL_VALUES(key, id, sql_text(submission->digest), sql_integer(first),
                       sql_integer(*next_revision - 1), submission->body));
}

/*
 * Adds this change's newcomers to the counts of later changes in the batch from the same network.
 * Those counts were read before this change was stored.
 */
static void count_for_followers(const struct change *change)
{
    for (struct change *later = change->next; later && newcomers_of(change); later = later->next)
        if (later->newcomers &&
            later->submission->network.integer == change->submission->network.integer)
            later->introduced += __builtin_popcount(change->newcomers);
}

static void retract_report(struct sql *sql, const struct change *change, int64_t revision)
{
    const struct sql_value nothing = sql_bytes(NULL, 0);
    sql_run(sql, "retract_report",
            SQL_VALUES(sql_text(change->key), sql_text(change->report_id), nothing));
    sql_run(sql, "retract_ballots",
            SQL_VALUES(sql_integer(change->first_ballot), sql_integer(change->last_ballot),
                       sql_integer(revision), nothing));
}

static void apply_batch(struct sql *sql, void *batch)
{
    const int64_t first = ledger_begin_change(sql);
    for (struct change *change = batch; change; change = change->next) {
        const struct sql_value key = sql_text(change->key);
        change->trust = TRUST_NONE;
        change->known = false;
        sql_query(sql, "trust_of", SQL_VALUES(key), note_trust, change);
        sql_query(sql, "find_report", SQL_VALUES(key, sql_text(change->report_id)), note_report,
                  change);
        if (change->newcomers)
            sql_query(sql, "count_introductions", SQL_VALUES(change->submission->network),
                      sql_take_integer, &change->introduced);
    }
    sql_wait(sql);
    int64_t next = first;
    for (struct change *change = batch; change; change = change->next)
        if (judge(change) == RECEIPT_STORED) {
            add_report(sql, change, &next);
            count_for_followers(change);
        } else if (judge(change) == RECEIPT_RETRACTED && !change->retracted) {
            retract_report(sql, change, next++);
        }
    if (next == first)
        sql_run(sql, "commit", NULL);
    else
        ledger_commit_change(sql, next - 1);
}

bool ledger_apply(struct ledger *ledger, struct change *batch, struct error *error)
{
    const bool ok = sql_attempt(&ledger->sql, apply_batch, batch, error);
    const uint64_t now_ns = uv_hrtime();
    for (struct change *change = batch; change; change = change->next) {
        change->receipt = ok ? judge(change) : RECEIPT_UNAVAILABLE;
        change->committed_ns = now_ns;
    }
    return ok;
}
