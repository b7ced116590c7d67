#include "store/sieve.h"

#include "base/append.h"
#include "text/json_write.h"

#include <stdlib.h>

void sieve_init(struct sieve *sieve, const char *statement, const struct evidence_search *search)
{
    *sieve = (struct sieve){.statement = statement, .wanted_count = search->trait_count};
    sieve->wanted = arena_alloc(&sieve->arena, search->trait_count, sizeof *sieve->wanted);
    for (size_t i = 0; i < search->trait_count; i++) {
        const char *start = arena_format(&sieve->arena, "\n%s ", search->traits[i]);
        sieve->wanted[i] = (struct wanted_line){.start = start, .length = strlen(start)};
    }
}

void sieve_finish(struct sieve *sieve)
{
    map_finish(&sieve->by_id);
    map_finish(&sieve->by_lines);
    free(sieve->text);
    arena_finish(&sieve->arena);
}

/* The sets are much alike, so a line is mostly where it was in the last, or close by. */
static const char *find_line(struct wanted_line *wanted, const char *verdicts, size_t length)
{
    enum { LEEWAY = 16 };
    const size_t at = wanted->at;
    if (at + wanted->length <= length && memcmp(verdicts + at, wanted->start, wanted->length) == 0)
        return verdicts + at;
    const size_t from = at > LEEWAY && at < length ? at - LEEWAY : 0;
    const char *found = strstr(verdicts + from, wanted->start);
    if (!found && from)
        found = strstr(verdicts, wanted->start);
    if (found)
        wanted->at = (size_t)(found - verdicts);
    return found;
}

static void cut_down(struct sieve *sieve, const char *verdicts)
{
    const size_t length = strlen(verdicts);
    sieve->length = 0;
    APPEND(sieve, "", 0);
    for (size_t i = 0; i < sieve->wanted_count; i++) {
        const char *found = find_line(&sieve->wanted[i], verdicts, length);
        const char *end = found ? strchr(found + 1, '\n') : NULL;
        if (found)
            APPEND(sieve, found, (size_t)((end ? end : verdicts + length) - found));
    }
}

struct gist *sieve_sift(struct sieve *sieve, struct store *store, int64_t id)
{
    char digits[JSON_INTEGER_SIZE];
    void **known = map_place(&sieve->by_id, json_format_integer((uint64_t)id, digits));
    if (*known)
        return *known;
    sqlite3_stmt *row = database_query(store, sieve->statement, SQL_WITH(SQL_INTEGER(id)));
    const char *verdicts = database_next_row(store, row) ? database_text(row, 0) : NULL;
    if (!verdicts)
        database_damaged(store, "a set of verdicts is missing");
    cut_down(sieve, verdicts ? verdicts : "");
    void **alike = map_place(&sieve->by_lines, sieve->text);
    if (!*alike) {
        struct gist *gist = *alike = arena_alloc(&sieve->arena, 1, sizeof *gist);
        gist->lines = arena_string(&sieve->arena, sieve->text);
    }
    return *known = *alike;
}
