#include "store/sieve.h"

#include "base/append.h"
#include "report/json_write.h"
#include "store/outcome.h"

#include <stdlib.h>

void sieve_init(struct sieve *sieve, const struct evidence_search *search)
{
    *sieve = (struct sieve){.search = search};
    sieve->starts = arena_alloc(&sieve->arena, search->trait_count, sizeof *sieve->starts);
    for (size_t i = 0; i < search->trait_count; i++)
        sieve->starts[i] = arena_format(&sieve->arena, "\n%s ", search->traits[i]);
}

void sieve_finish(struct sieve *sieve)
{
    map_finish(&sieve->by_outcome);
    map_finish(&sieve->by_lines);
    free(sieve->text);
    arena_finish(&sieve->arena);
}

static void cut_down(struct sieve *sieve, const char *verdicts)
{
    sieve->length = 0;
    APPEND(sieve, "", 0);
    for (size_t i = 0; verdicts && i < sieve->search->trait_count; i++) {
        const char *found = strstr(verdicts, sieve->starts[i]);
        const char *end = found ? strchr(found + 1, '\n') : NULL;
        if (found)
            APPEND(sieve, found + 1, end ? (size_t)(end - found) : strlen(found + 1));
    }
}

static struct gist *weigh_lines(struct sieve *sieve, struct store *store)
{
    struct arena scratch = {0};
    struct report_adapter verdicts = {0};
    if (!outcome_parse(sieve->text, &verdicts, &scratch))
        database_damaged(store, "a verdict is malformed");
    struct gist *gist = arena_alloc(&sieve->arena, 1, sizeof *gist);
    gist->weighed = sieve->search->weigh(sieve->search->context, &verdicts);
    gist->empty = !verdicts.trait_count;
    arena_finish(&scratch);
    return gist;
}

const struct gist *sieve_sift(struct sieve *sieve, struct store *store, int64_t outcome)
{
    char digits[JSON_INTEGER_SIZE];
    void **known = map_place(&sieve->by_outcome, json_format_integer((uint64_t)outcome, digits));
    if (*known)
        return *known;
    sqlite3_stmt *row = database_query(store, "verdicts", SQL_WITH(SQL_INTEGER(outcome)));
    const char *verdicts = database_next_row(store, row) ? database_text(row, 0) : NULL;
    if (!verdicts)
        database_damaged(store, "an outcome is missing");
    cut_down(sieve, verdicts);
    void **alike = map_place(&sieve->by_lines, sieve->text);
    if (!*alike)
        *alike = weigh_lines(sieve, store);
    return *known = *alike;
}
