#include "store/lookup.h"

#include "report/names.h"
#include "report/report_json.h"
#include "store/gists.h"
#include "store/runs.h"

#include <string.h>

void lookup_begin(struct store *store)
{
    database_change(store, "shrink_cache", NULL);
    database_begin(store, STORE_READ);
}

bool lookup_end(struct store *store, struct error *error)
{
    map_finish(&store->members);
    return database_end(store, error);
}

/* The names of the statements for each kind of search. */
struct searches {
    const char *all, *by_ids, *by_name, *of_families;
};

static const struct searches of_runs = {"all_evidence", "evidence_by_ids", "evidence_by_name",
                                        "evidence_of_families"};
static const struct searches of_crowd = {"all_crowd", "crowd_by_ids", "crowd_by_name",
                                         "crowd_of_families"};

static const struct searches of_alterations = {.by_ids = "alterations_by_ids",
                                               .by_name = "alterations_by_name"};

static sqlite3_stmt *start_search(struct store *store, const struct searches *searches,
                                  const struct lookup_search *search)
{
    switch (search->kind) {
    case LOOKUP_BY_IDS:
        return database_query(store, searches->by_ids,
                              SQL_VALUES(sql_integer(search->vendor), sql_integer(search->device)));
    case LOOKUP_BY_NAME:
    case LOOKUP_BY_NAME_START: {
        /* Any number of spaces sorts before " !", and any text before the byte 0xff. */
        const char *last = arena_format(&store->arena, "%s%s", search->name,
                                        search->kind == LOOKUP_BY_NAME ? " !" : "\xff");
        return database_query(store, searches->by_name,
                              SQL_VALUES(sql_text(search->name), sql_text(last)));
    }
    case LOOKUP_OF_FAMILIES:
        return database_query(store, searches->of_families,
                              SQL_VALUES(sql_integer(search->vendor)));
    default:
        return database_query(store, searches->all, NULL);
    }
}

static void read_identity(struct store *store, const char *text, struct identity *identity,
                          struct arena *arena)
{
    struct error error;
    const cJSON *document = json_parse_in(arena, text, strlen(text), &error);
    if (document) {
        const struct json root = json_root(document, JSON_OBJECT, &error);
        identity_read(&root, identity, arena);
    }
    if (error.code != ERROR_NONE)
        database_damaged(store, error.message);
}

/*
 * The identity that was parsed last. It is kept because rows arrive in order of identity, and a
 * popular device has thousands of rows for each.
 */
struct recent {
    struct arena arena;
    const char *text;
    struct identity identity;
};

static bool is_recent(const struct recent *recent, const char *text)
{
    return recent->text && strcmp(recent->text, text) == 0;
}

static struct identity recall_identity(struct store *store, const char *text, struct recent *recent)
{
    if (!is_recent(recent, text)) {
        arena_finish(&recent->arena);
        *recent = (struct recent){0};
        recent->text = arena_string(&recent->arena, text);
        read_identity(store, text, &recent->identity, &recent->arena);
    }
    return recent->identity;
}

/*
 * Finding a row's group takes linear time, so only this many groups are searched. A row that
 * matches none of them starts a group of its own, which changes no answer.
 */
enum { MOST_JOINABLE = 256 };

struct members {
    int64_t id;
    struct members *next;
};

/* Rows of one identity that a search cannot tell apart. */
struct group {
    struct run_group runs;
    const struct gist *gist;
    struct members *members; /* the IDs of its rows, except the one in `runs.id` */
};

struct grouping {
    struct store *store;
    const struct lookup_search *search;
    run_group_visitor *visit;
    struct recent recent;
    struct group *groups; /* in the arena of `recent` */
    size_t count;
};

static const char *id_key(int64_t id, char digits[JSON_INTEGER_SIZE])
{
    return json_format_integer((uint64_t)id, digits);
}

static void visit_groups(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->count && database_ok(grouping->store); i++) {
        const struct group *group = &grouping->groups[i];
        char digits[JSON_INTEGER_SIZE];
        if (group->members)
            *map_place(&grouping->store->members, id_key(group->runs.id, digits)) = group->members;
        grouping->visit(grouping->search->context, &group->runs);
    }
    grouping->count = 0;
}

/* Rows with no wanted verdict stay apart, since some may have a wanted figure and others not. */
static void add_to_group(struct grouping *grouping, const struct run_group *row,
                         const struct gist *gist)
{
    for (size_t i = 0; !gist->is_empty && i < MINIMUM(grouping->count, MOST_JOINABLE); i++) {
        struct group *group = &grouping->groups[i];
        struct run_group *sum = &group->runs;
        if (group->gist != gist || sum->level != row->level || sum->imported != row->imported)
            continue;
        sum->runs += row->runs;
        if (!row->id)
            return;
        struct members *member = arena_alloc(&grouping->store->arena, 1, sizeof *member);
        *member = (struct members){MINIMUM(sum->id, row->id), group->members};
        group->members = member;
        sum->id = MAXIMUM(sum->id, row->id);
        return;
    }
    grouping->groups = arena_grow(&grouping->recent.arena, grouping->groups, grouping->count,
                                  sizeof *grouping->groups);
    grouping->groups[grouping->count++] = (struct group){*row, gist, NULL};
}

void lookup_each(struct store *store, const struct lookup_search *search, run_group_visitor *visit)
{
    enum { VERDICT_SET, IDENTITY, IMPORTED, RUNS, LEVEL, ID };
    struct grouping grouping = {.store = store, .search = search, .visit = visit};
    struct gists gists;
    gists_init(&gists, store, search);
    sqlite3_stmt *row = start_search(store, &of_runs, search);
    while (database_next_row(store, row)) {
        const char *identity = database_text(row, IDENTITY);
        if (!is_recent(&grouping.recent, identity))
            visit_groups(&grouping);
        const int level = name_index(level_names, LEVEL_COUNT, database_text(row, LEVEL));
        if (level < 0)
            database_damaged(store, "a run has no level");
        const struct gist *gist = gists_find(&gists, sqlite3_column_int64(row, VERDICT_SET));
        const struct run_group runs = {
            .id = sqlite3_column_int64(row, ID),
            .identity = recall_identity(store, identity, &grouping.recent),
            .weighed = gist->weighed,
            .level = (enum level)level,
            .imported = sqlite3_column_int(row, IMPORTED),
            .runs = (uint64_t)sqlite3_column_int64(row, RUNS),
        };
        add_to_group(&grouping, &runs, gist);
    }
    visit_groups(&grouping);
    arena_finish(&grouping.recent.arena);
    gists_finish(&gists);
}

static void load_traits(struct store *store, int64_t run, const char *const *names, size_t count,
                        struct report *report)
{
    struct run_rows rows = {0};
    fetch_run(store, run, &rows);
    for (size_t i = 0; i < rows.adapter_count; i++) {
        const char **results = rows.adapters[i].results;
        for (size_t j = 0; j < rows.adapters[i].result_count; j++)
            results[j] = rows_pick_traits(results[j], names, count, &rows.arena);
    }
    unpack_run(store, &rows, report);
    rows_finish(&rows);
}

const struct report_adapter *lookup_last_run(struct store *store, int64_t id,
                                             const char *const *traits, size_t trait_count,
                                             struct report *report, const char **first_run_at)
{
    enum { FIRST_RUN_AT, RUN, POSITION };
    char digits[JSON_INTEGER_SIZE];
    struct json_writer ids = {0};
    json_begin_array(&ids, NULL);
    const struct members all = {id, map_find(&store->members, id_key(id, digits))};
    for (const struct members *member = &all; member; member = member->next)
        json_write_integer(&ids, NULL, (uint64_t)member->id);
    json_end_array(&ids);
    sqlite3_stmt *row = database_query(store, "span_of_evidence", SQL_VALUES(sql_text(ids.text)));
    size_t position = 0;
    if (database_next_row(store, row)) {
        *first_run_at = arena_string(&report->arena, database_text(row, FIRST_RUN_AT));
        position = (size_t)sqlite3_column_int64(row, POSITION);
        load_traits(store, sqlite3_column_int64(row, RUN), traits, trait_count, report);
    }
    sqlite3_reset(row);
    json_writer_finish(&ids);
    if (position >= report->adapter_count)
        database_damaged(store, "a counted run is missing");
    return database_ok(store) ? &report->adapters[position] : NULL;
}

/* Leaves `trait` alone if the results lack it. */
static void read_trait(struct store *store, const char *results, const char *name,
                       struct trait *trait, struct arena *arena)
{
    const char *text = rows_pick_traits(results, &name, 1, arena);
    struct error error;
    const cJSON *document = json_parse_in(arena, text, strlen(text), &error);
    if (document) {
        const struct json root = json_root(document, JSON_OBJECT, &error);
        for (struct json member = {0}; json_next(&root, &member, JSON_OBJECT);)
            trait_read(&member, trait, arena);
    }
    if (error.code != ERROR_NONE)
        database_damaged(store, error.message);
}

/* A later row of an adapter's results replaces an earlier one, so a visit waits for its last. */
static void visit_traits(struct store *store, int64_t id, const char *name, trait_visitor *visit,
                         void *context)
{
    enum { ADAPTER, STARTED_AT, CREDIBLE, TRAITS };
    sqlite3_stmt *row = database_query(store, "results_of_evidence", SQL_VALUES(sql_integer(id)));
    for (bool more = database_next_row(store, row); more;) {
        struct arena arena = {0};
        const int64_t adapter = sqlite3_column_int64(row, ADAPTER);
        struct sighted_trait sighted = {.started_at =
                                            arena_string(&arena, database_text(row, STARTED_AT)),
                                        .credible = sqlite3_column_int(row, CREDIBLE)};
        do {
            read_trait(store, database_text(row, TRAITS), name, &sighted.trait, &arena);
            more = database_next_row(store, row);
        } while (more && sqlite3_column_int64(row, ADAPTER) == adapter);
        if (sighted.trait.name && database_ok(store))
            visit(context, &sighted);
        arena_finish(&arena);
    }
}

void lookup_each_trait(struct store *store, int64_t id, const char *name, trait_visitor *visit,
                       void *context)
{
    char digits[JSON_INTEGER_SIZE];
    const struct members all = {id, map_find(&store->members, id_key(id, digits))};
    for (const struct members *member = &all; member; member = member->next)
        visit_traits(store, member->id, name, visit, context);
}

void lookup_each_alteration(struct store *store, const struct lookup_search *search,
                            alteration_visitor *visit)
{
    enum { IDENTITY, ALTERED_BY };
    sqlite3_stmt *row = start_search(store, &of_alterations, search);
    while (database_next_row(store, row)) {
        struct arena arena = {0};
        struct identity identity = {0};
        struct name_list altered_by = {0};
        read_identity(store, database_text(row, IDENTITY), &identity, &arena);
        const char *names = database_text(row, ALTERED_BY);
        struct error ignored;
        const cJSON *document =
            names ? json_parse_in(&arena, names, strlen(names), &ignored) : NULL;
        if (document) {
            const struct json root = json_root(document, JSON_ARRAY, &ignored);
            name_list_read(&root, &altered_by, &arena);
        }
        if (database_ok(store))
            visit(search->context, &identity, &altered_by);
        arena_finish(&arena);
    }
}

static void *weigh_summary(struct store *store, const struct lookup_search *search, int64_t id)
{
    sqlite3_stmt *row = database_query(store, "crowd_summary", SQL_VALUES(sql_integer(id)));
    const char *summary = database_next_row(store, row) ? database_text(row, 0) : NULL;
    if (!summary)
        database_damaged(store, "a set of verdicts is missing");
    return search->weigh_pooled(search->context, summary ? summary : "");
}

void lookup_each_pooled(struct store *store, const struct lookup_search *search,
                        pooled_visitor *visit)
{
    enum { SUMMARY, IDENTITY, REPORTS, ID };
    struct recent recent = {0};
    struct map weighed_by_id = {0};
    sqlite3_stmt *row = start_search(store, &of_crowd, search);
    while (database_next_row(store, row)) {
        char digits[JSON_INTEGER_SIZE];
        const int64_t summary = sqlite3_column_int64(row, SUMMARY);
        void **weighed = map_place(&weighed_by_id, id_key(summary, digits));
        if (!*weighed)
            *weighed = weigh_summary(store, search, summary);
        const struct pooled_entry entry = {
            .id = sqlite3_column_int64(row, ID),
            .identity = recall_identity(store, database_text(row, IDENTITY), &recent),
            .weighed = *weighed,
            .reports = (uint64_t)sqlite3_column_int64(row, REPORTS),
        };
        if (database_ok(store))
            visit(search->context, &entry);
    }
    arena_finish(&recent.arena);
    map_finish(&weighed_by_id);
}

const char *lookup_pooled_details(struct store *store, int64_t id, const char **repository,
                                  struct arena *arena)
{
    enum { JSON, REPOSITORY };
    sqlite3_stmt *row = database_query(store, "crowd_details", SQL_VALUES(sql_integer(id)));
    if (!database_next_row(store, row)) {
        database_damaged(store, "an entry of a snapshot is missing");
        return NULL;
    }
    *repository = arena_string(arena, database_text(row, REPOSITORY));
    return arena_string(arena, database_text(row, JSON));
}
