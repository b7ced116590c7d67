#include "store/gists.h"

#include "base/alloc.h"
#include "probes/catalogue.h"
#include "report/plausible.h"
#include "sql/verdicts.h"
#include "text/json_write.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

static void add_relevant(struct gists *gists, const char *name)
{
    if (name_index(gists->relevant.names, gists->relevant.count, name) >= 0)
        return;
    name_list_add(&gists->relevant, name, &gists->arena);
    const struct trait_declaration *declared = catalogue_trait(name);
    for (const char *const *part = declared ? declared->parts : NULL; part && *part; part++)
        add_relevant(gists, *part);
    for (const char *const *weaker = declared ? declared->weaker : NULL; weaker && *weaker;
         weaker++)
        add_relevant(gists, *weaker);
}

void gists_init(struct gists *gists, struct store *store, const struct lookup_search *search)
{
    *gists = (struct gists){.store = store, .search = search};
    for (size_t i = 0; i < search->trait_count; i++)
        add_relevant(gists, search->traits[i]);
    gists->lengths = arena_alloc(&gists->arena, gists->relevant.count, sizeof *gists->lengths);
    for (size_t i = 0; i < gists->relevant.count; i++)
        gists->lengths[i] = strlen(gists->relevant.names[i]);
}

void gists_finish(struct gists *gists)
{
    map_finish(&gists->by_id);
    map_finish(&gists->by_lines);
    map_finish(&gists->by_verdicts);
    arena_finish(&gists->arena);
}

static bool is_relevant(const struct gists *gists, const char *line)
{
    const char *space = strchr(line, ' ');
    const size_t length = space ? (size_t)(space - line) : 0;
    for (size_t i = 0; i < gists->relevant.count; i++)
        if (gists->lengths[i] == length && memcmp(gists->relevant.names[i], line, length) == 0)
            return true;
    return false;
}

/* Parsing every set in full would take several times as long as all the rest of a query. */
static void copy_relevant_lines(const struct gists *gists, const char *verdicts, char *copy)
{
    for (const char *line = verdicts, *end; (end = strchr(line, '\n')); line = end + 1) {
        const size_t length = is_relevant(gists, line) ? (size_t)(end + 1 - line) : 0;
        copy = (char *)memcpy(copy, line, length) + length;
    }
    *copy = '\0';
}

static struct gist *weigh(struct gists *gists, const char *lines, bool without_passes)
{
    const struct lookup_search *search = gists->search;
    struct arena scratch = {0};
    struct report_adapter relevant = {0};
    if (!verdicts_parse(lines, &relevant, &scratch))
        database_damaged(gists->store, "a verdict is malformed");
    adapter_discount(&relevant, without_passes);
    struct report_adapter wanted = {
        .traits = arena_alloc(&scratch, search->trait_count, sizeof *wanted.traits)};
    for (size_t i = 0; i < search->trait_count; i++) {
        const struct trait *trait =
            trait_find(relevant.traits, relevant.trait_count, search->traits[i]);
        if (trait)
            wanted.traits[wanted.trait_count++] = *trait;
    }
    void **place = map_place(&gists->by_verdicts, verdicts_format(&wanted, &scratch));
    if (!*place) {
        struct gist *gist = *place = arena_alloc(&gists->arena, 1, sizeof *gist);
        *gist = (struct gist){search->weigh(search->context, &wanted), !wanted.trait_count};
    }
    arena_finish(&scratch);
    return *place;
}

static struct gist *read_gist(struct gists *gists, int64_t id)
{
    struct store *store = gists->store;
    sqlite3_stmt *row = database_query(store, "verdicts", SQL_VALUES(sql_integer(llabs(id))));
    const char *verdicts = database_next_row(store, row) ? database_text(row, 0) : NULL;
    if (!verdicts) {
        database_damaged(store, "a set of verdicts is missing");
        verdicts = "";
    }
    char *key = alloc_resize(NULL, strlen(verdicts) + 2, 1), *lines = key + 1;
    *key = id < 0 ? '-' : '+';
    copy_relevant_lines(gists, verdicts, lines);
    void **place = map_place(&gists->by_lines, key);
    if (!*place)
        *place = weigh(gists, lines, id < 0);
    alloc_free(key);
    return *place;
}

const struct gist *gists_find(struct gists *gists, int64_t id)
{
    char digits[JSON_INTEGER_SIZE];
    void **place = map_place(&gists->by_id, json_format_integer((uint64_t)id, digits));
    if (!*place)
        *place = read_gist(gists, id);
    return *place;
}
