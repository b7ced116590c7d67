#include "advice/family.h"

#include <string.h>

bool family_is_named(const struct key *key)
{
    return key->vendor && *key->driver;
}

bool family_is_shared(const struct key *one, const struct key *other)
{
    return one->vendor == other->vendor && strcmp(one->driver, other->driver) == 0 &&
           strcmp(one->api, other->api) == 0;
}

static struct family_runs *find_or_add(struct family_list *list, const struct key *key,
                                       enum adapter_type type, struct arena *arena)
{
    for (size_t i = list->count; i--;)
        if (list->families[i].type == type && family_is_shared(&list->families[i].key, key))
            return &list->families[i];
    list->families = arena_grow(arena, list->families, list->count, sizeof *list->families);
    struct family_runs *added = &list->families[list->count++];
    *added = (struct family_runs){.key = *key, .type = type};
    return added;
}

static void add_tally(struct tally *sum, const struct tally *more)
{
    if (more->passed && (!sum->passed || more->source < sum->source))
        sum->source = more->source;
    sum->passed += more->passed;
    sum->failed += more->failed;
    sum->hinted += more->hinted;
    sum->errors += more->errors;
}

static struct tally tally_of(const struct record *record, trait_set needs)
{
    const struct weights *weights = &record->weights;
    if (needs & weights->violated)
        return (struct tally){.failed = record->runs};
    if (needs & (weights->failed_to_run | weights->disputed))
        return (struct tally){.errors = record->runs};
    if (!(needs & ~weights->holds))
        return (struct tally){.passed = record->runs, .source = record->source};
    return (struct tally){.hinted = needs & ~(weights->holds | weights->hinted) ? 0 : record->runs};
}

void family_add_record(struct family_list *list, const struct question *questions,
                       size_t question_count, const struct record *record, struct arena *arena)
{
    if (!family_is_named(&record->key))
        return;
    struct family_runs *runs = find_or_add(list, &record->key, record->type, arena);
    for (size_t i = 0; i < question_count; i++) {
        const struct tally tally =
            tally_of(record, question_needs(&questions[i], *record->key.runtime));
        add_tally(&runs->tallies[i], &tally);
    }
}

void family_add_runs(struct family_list *list, const struct family_runs *runs, struct arena *arena)
{
    struct family_runs *sum = find_or_add(list, &runs->key, runs->type, arena);
    for (size_t i = 0; i < MAX_QUESTIONS; i++)
        add_tally(&sum->tallies[i], &runs->tallies[i]);
}

struct tally family_tally(const struct family_list *list, const struct key *key,
                          enum adapter_type type, size_t question)
{
    struct tally sum = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct family_runs *runs = &list->families[i];
        const struct tally *tally = &runs->tallies[question];
        if (!family_is_shared(&runs->key, key))
            continue;
        if (type == ADAPTER_TYPE_UNKNOWN || runs->type == type)
            add_tally(&sum, tally);
        else if (runs->type == ADAPTER_TYPE_UNKNOWN)
            add_tally(&sum, &(struct tally){.failed = tally->failed, .errors = tally->errors});
    }
    return sum;
}
