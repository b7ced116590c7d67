/* The operator's trust in keys. */
#include "server/store/internal.h"

#include "report/names.h"

#include <uv.h>

const char *const trust_names[] = {
    [TRUST_NONE] = "untrusted", [TRUST_TRUSTED] = "trusted", [TRUST_BANNED] = "banned"};

enum trust trust_from_name(const char *name)
{
    const int index = name_index(trust_names, ARRAY_LENGTH(trust_names), name);
    return index < 0 ? TRUST_BANNED : (enum trust)index;
}

struct decree {
    const char *const *keys;
    bool neighbours;
    enum trust trust;
    struct arena arena;
    struct name_list found;
    size_t count;
};

static void take_neighbour(void *context, const struct sql_value *row)
{
    struct decree *decree = context;
    struct name_list *found = &decree->found;
    found->names = arena_grow(&decree->arena, found->names, found->count, sizeof *found->names);
    found->names[found->count++] = arena_string(&decree->arena, row[0].bytes);
}

static void rule_on(struct sql *sql, struct decree *decree, const char *key, int64_t revision)
{
    sql_run(sql, "set_trust",
            SQL_VALUES(sql_text(key), sql_integer(revision), sql_text(trust_names[decree->trust])));
    decree->count++;
}

static void apply_decree(struct sql *sql, void *context)
{
    struct decree *decree = context;
    const int64_t revision = ledger_begin_change(sql);
    decree->count = 0;
    for (const char *const *key = decree->keys; *key; key++)
        rule_on(sql, decree, *key, revision);
    for (const char *const *key = decree->keys; decree->neighbours && *key; key++) {
        decree->found = (struct name_list){0};
        sql_query(sql, "neighbours", SQL_VALUES(sql_text(*key)), take_neighbour, decree);
        sql_wait(sql);
        for (size_t i = 0; i < decree->found.count; i++)
            rule_on(sql, decree, decree->found.names[i], revision);
    }
    ledger_commit_change(sql, revision);
}

bool ledger_rule(struct ledger *ledger, const char *const *keys, bool neighbours, enum trust trust,
                 size_t *count, struct error *error)
{
    struct decree decree = {.keys = keys, .neighbours = neighbours, .trust = trust};
    const bool ok = sql_attempt(&ledger->sql, apply_decree, &decree, error);
    arena_finish(&decree.arena);
    uv_sleep(LEDGER_LEASE_MS);
    *count = decree.count;
    return ok;
}

struct sought_key {
    const char *key;
    bool known;
};

static void note_known(void *context, const struct sql_value *row)
{
    (void)row;
    ((struct sought_key *)context)->known = true;
}

static void seek_key(struct sql *sql, void *context)
{
    const struct sought_key *sought = context;
    sql_query(sql, "any_report", SQL_VALUES(sql_text(sought->key)), note_known, context);
}

bool ledger_knows_key(struct ledger *ledger, const char *key, bool *known, struct error *error)
{
    struct sought_key sought = {.key = key};
    const bool ok = sql_attempt(&ledger->sql, seek_key, &sought, error);
    *known = sought.known;
    return ok;
}

static void take_key(void *context, const struct sql_value *row)
{
    struct key_list *list = context;
    list->keys = arena_grow(&list->arena, list->keys, list->count, sizeof *list->keys);
    list->keys[list->count++] = (struct key_summary){
        arena_string(&list->arena, row[0].bytes), trust_from_name(row[1].bytes),
        (uint64_t)row[2].integer, (uint64_t)row[3].integer};
}

static void list_keys(struct sql *sql, void *context)
{
    struct key_list *list = context;
    list->count = 0;
    sql_query(sql, "keys", NULL, take_key, list);
}

bool ledger_list_keys(struct ledger *ledger, struct key_list *list, struct error *error)
{
    return sql_attempt(&ledger->sql, list_keys, list, error);
}
