#include "store/evidence.h"

#include "report/names.h"
#include "report/report_json.h"
#include "store/outcome.h"
#include "store/runs.h"
#include "store/sieve.h"

#include <string.h>

void evidence_begin(struct store *store)
{
    database_change(store, "shrink_cache", NULL);
    database_begin(store, STORE_READ);
}

bool evidence_end(struct store *store, struct error *error)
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
                                  const struct evidence_search *search, struct arena *arena)
{
    switch (search->kind) {
    case EVIDENCE_BY_IDS:
        return database_query(store, searches->by_ids,
                              SQL_WITH(SQL_INTEGER(search->vendor), SQL_INTEGER(search->device)));
    case EVIDENCE_BY_NAME:
    case EVIDENCE_BY_NAME_START: {
        /* Any number of spaces sorts before " !", and any text before the byte 0xff. */
        const char *last = arena_format(arena, "%s%s", search->name,
                                        search->kind == EVIDENCE_BY_NAME ? " !" : "\xff");
        return database_query(store, searches->by_name,
                              SQL_WITH(SQL_TEXT(search->name), SQL_TEXT(last)));
    }
    case EVIDENCE_OF_FAMILIES:
        return database_query(store, searches->of_families, SQL_WITH(SQL_INTEGER(search->vendor)));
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

/* The latest identity read: rows come by identity, and a popular device has thousands for each. */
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

/* The search for a row's group is linear, so only the first are joined. More change no answer. */
enum { MOST_JOINABLE = 256 };

struct members {
    int64_t id;
    struct members *next;
};

/* Rows of one identity that a search cannot tell apart. */
struct group {
    struct evidence evidence;
    const struct gist *gist;
    struct members *members; /* but for the one whose ID it has */
};

struct grouping {
    struct store *store;
    const struct evidence_search *search;
    evidence_visitor *visit;
    struct recent recent;
    struct group *groups; /* in the arena of `recent` */
    size_t count;
};

static const char *members_key(int64_t id, char digits[JSON_INTEGER_SIZE])
{
    return json_format_integer((uint64_t)id, digits);
}

static void visit_groups(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->count && database_ok(grouping->store); i++) {
        const struct group *group = &grouping->groups[i];
        char digits[JSON_INTEGER_SIZE];
        if (group->members)
            *map_place(&grouping->store->members, members_key(group->evidence.id, digits)) =
                group->members;
        grouping->visit(grouping->search->context, &group->evidence);
    }
    grouping->count = 0;
}

/* Rows with no wanted verdict stay apart, since some may have a wanted figure and others not. */
static void add_to_group(struct grouping *grouping, const struct evidence *row,
                         const struct gist *gist)
{
    for (size_t i = 0; *gist->lines && i < MINIMUM(grouping->count, MOST_JOINABLE); i++) {
        struct group *group = &grouping->groups[i];
        struct evidence *sum = &group->evidence;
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

static const void *weigh(struct store *store, const struct evidence_search *search,
                         const char *lines)
{
    struct arena scratch = {0};
    struct report_adapter verdicts = {0};
    if (!outcome_parse(lines + (*lines != 0), &verdicts, &scratch))
        database_damaged(store, "a verdict is malformed");
    const void *weighed = search->weigh(search->context, &verdicts);
    arena_finish(&scratch);
    return weighed;
}

void evidence_each(struct store *store, const struct evidence_search *search,
                   evidence_visitor *visit)
{
    enum { OUTCOME, IDENTITY, IMPORTED, RUNS, LEVEL, ID };
    struct grouping grouping = {.store = store, .search = search, .visit = visit};
    struct sieve sieve;
    sieve_init(&sieve, "verdicts", search);
    sqlite3_stmt *row = start_search(store, &of_runs, search, &sieve.arena);
    while (database_next_row(store, row)) {
        const char *identity = database_text(row, IDENTITY);
        if (!is_recent(&grouping.recent, identity))
            visit_groups(&grouping);
        const int level = name_index(level_names, LEVEL_COUNT, database_text(row, LEVEL));
        if (level < 0)
            database_damaged(store, "a run has no level");
        struct gist *gist = sieve_sift(&sieve, store, sqlite3_column_int64(row, OUTCOME));
        if (!gist->weighed)
            gist->weighed = weigh(store, search, gist->lines);
        const struct evidence evidence = {
            .id = sqlite3_column_int64(row, ID),
            .identity = recall_identity(store, identity, &grouping.recent),
            .weighed = gist->weighed,
            .level = (enum level)level,
            .imported = sqlite3_column_int(row, IMPORTED),
            .runs = (uint64_t)sqlite3_column_int64(row, RUNS),
        };
        add_to_group(&grouping, &evidence, gist);
    }
    visit_groups(&grouping);
    arena_finish(&grouping.recent.arena);
    sieve_finish(&sieve);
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

const struct report_adapter *evidence_last_run(struct store *store, int64_t id,
                                               const char *const *traits, size_t trait_count,
                                               struct report *report, const char **first_run_at)
{
    enum { FIRST_RUN_AT, RUN, POSITION };
    char digits[JSON_INTEGER_SIZE];
    struct json_writer ids = {0};
    json_begin_array(&ids, NULL);
    const struct members all = {id, map_find(&store->members, members_key(id, digits))};
    for (const struct members *member = &all; member; member = member->next)
        json_write_integer(&ids, NULL, (uint64_t)member->id);
    json_end_array(&ids);
    sqlite3_stmt *row = database_query(store, "span_of_evidence", SQL_WITH(SQL_TEXT(ids.text)));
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

void evidence_each_alteration(struct store *store, const struct evidence_search *search,
                              alteration_visitor *visit)
{
    enum { IDENTITY, ALTERED_BY };
    sqlite3_stmt *row = start_search(store, &of_alterations, search, &store->arena);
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

void evidence_each_pooled(struct store *store, const struct evidence_search *search,
                          pooled_visitor *visit)
{
    enum { SUMMARY, IDENTITY, REPORTS, ID };
    struct recent recent = {0};
    struct sieve sieve;
    sieve_init(&sieve, "crowd_summary", search);
    sqlite3_stmt *row = start_search(store, &of_crowd, search, &sieve.arena);
    while (database_next_row(store, row)) {
        struct gist *gist = sieve_sift(&sieve, store, sqlite3_column_int64(row, SUMMARY));
        if (!gist->weighed)
            gist->weighed = search->weigh_pooled(search->context, gist->lines);
        const struct pooled_evidence evidence = {
            .id = sqlite3_column_int64(row, ID),
            .identity = recall_identity(store, database_text(row, IDENTITY), &recent),
            .weighed = gist->weighed,
            .reports = (uint64_t)sqlite3_column_int64(row, REPORTS),
        };
        if (database_ok(store))
            visit(search->context, &evidence);
    }
    arena_finish(&recent.arena);
    sieve_finish(&sieve);
}

const char *evidence_pooled_details(struct store *store, int64_t id, const char **repository,
                                    struct arena *arena)
{
    enum { JSON, REPOSITORY };
    sqlite3_stmt *row = database_query(store, "crowd_details", SQL_WITH(SQL_INTEGER(id)));
    if (!database_next_row(store, row)) {
        database_damaged(store, "an entry of a snapshot is missing");
        return NULL;
    }
    *repository = arena_string(arena, database_text(row, REPOSITORY));
    return arena_string(arena, database_text(row, JSON));
}
