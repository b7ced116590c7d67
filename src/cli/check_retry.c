#include "cli/check_retry.h"

#include "compare/retry.h"
#include "output/comparison_words.h"
#include "output/words.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "text/text.h"

#include <string.h>

static bool in_doubt(const struct probe_run *run, const struct difference *difference,
                     unsigned tries)
{
    const struct option_value *options = run->arguments->options;
    const unsigned limit = retry_limit(difference, options[OPTION_UPDATE].given);
    return limit > 1 &&
           tries < (options[OPTION_TRIES].given ? options[OPTION_TRIES].number : limit);
}

static bool lists(const struct name_list *families, const char *trait)
{
    const struct family *family = catalogue_family_of(trait);
    return family && name_index(families->names, families->count, family->name) >= 0;
}

/* Gives `again` the adapters and families in doubt, and `pairs` the pair of each adapter. They keep
 * the results of the other families, so that no prerequisite has to be repeated. */
static void plan(const struct probe_run *run, const struct comparison *comparison, unsigned tries,
                 struct report *again, const struct adapter_comparison **pairs)
{
    struct name_list doubted = {0};
    for (size_t i = 0; i < comparison->adapter_count; i++) {
        const struct adapter_comparison *pair = &comparison->adapters[i];
        bool any = false;
        for (size_t j = 0; j < pair->count; j++) {
            if (!in_doubt(run, &pair->differences[j], tries))
                continue;
            any = true;
            name_list_add(&doubted, catalogue_family_of(pair->differences[j].name)->name,
                          &again->arena);
        }
        if (any) {
            pairs[again->adapter_count] = pair;
            report_add_adapter(again, &pair->after->adapter);
        }
    }
    for (size_t i = 0; i < catalogue_count(); i++)
        if (lists(&doubted, catalogue_at(i)->name))
            name_list_add(&again->families, catalogue_at(i)->name, &again->arena);
    for (size_t i = 0; i < again->adapter_count; i++)
        for (size_t j = 0; j < pairs[i]->after->trait_count; j++)
            if (!lists(&doubted, pairs[i]->after->traits[j].name))
                report_add_trait(again, i, &pairs[i]->after->traits[j]);
}

static void take(struct probe_run *run, const struct adapter_comparison *pair,
                 const struct report_adapter *again, unsigned tries)
{
    struct arena arena = {0};
    for (size_t i = 0; i < pair->count; i++) {
        const struct difference *held = &pair->differences[i];
        const struct trait *fresh = trait_find(again->traits, again->trait_count, held->name);
        const struct trait *merged =
            fresh ? retry_merge(held->after, fresh, in_doubt(run, held, tries), &arena) : NULL;
        if (merged)
            probe_run_amend(run, (size_t)(pair->after - run->report->adapters), merged);
    }
    arena_finish(&arena);
}

/* Tells whether anything was in doubt after so many tries. */
static bool try_again(struct probe_run *run, const struct comparison *comparison, unsigned tries)
{
    /* The same seed, so that the report still says how to repeat a violation. */
    struct report again = {.level = run->report->level, .seed = run->report->seed};
    const struct adapter_comparison **pairs =
        arena_alloc(&again.arena, comparison->adapter_count, sizeof(struct adapter_comparison *));
    plan(run, comparison, tries, &again, pairs);
    const bool doubted = again.adapter_count > 0;
    if (doubted) {
        terminal_message("measuring %s again, try %u",
                         text_list(again.families.names, again.families.count, &again.arena),
                         tries + 1);
        probe_run_aside(run, &again);
    }
    for (size_t i = 0; i < again.adapter_count; i++)
        take(run, pairs[i], &again.adapters[i], tries);
    report_finish(&again);
    return doubted;
}

static void note_amendments(const struct comparison *first, const struct comparison *last,
                            struct name_list *notes, struct arena *arena)
{
    for (size_t i = 0; i < first->adapter_count; i++) {
        const struct adapter_comparison *pair = &first->adapters[i];
        struct name_list amended = {0};
        for (size_t j = 0; j < pair->count; j++) {
            const struct difference *difference = &pair->differences[j];
            if (difference->change != last->adapters[i].differences[j].change)
                name_list_add(&amended,
                              arena_format(arena, "%s (at first %s)", difference->name,
                                           words_after(difference, arena)),
                              arena);
        }
        if (amended.count)
            name_list_add(notes,
                          arena_format(arena, "Another try on %s changed the outcome of %s.",
                                       words_pair(first, pair, arena),
                                       text_list(amended.names, amended.count, arena)),
                          arena);
    }
}

/* A view of the traits as they are now, which amending the report leaves alone. */
static struct report snapshot(const struct report *report)
{
    struct report copy = *report;
    copy.arena = (struct arena){0};
    copy.adapters = arena_alloc(&copy.arena, report->adapter_count, sizeof *copy.adapters);
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        const size_t size = adapter->trait_count * sizeof *adapter->traits;
        copy.adapters[i] = *adapter;
        copy.adapters[i].traits = memcpy(arena_alloc(&copy.arena, 1, size), adapter->traits, size);
    }
    return copy;
}

void check_retry(struct probe_run *run, const struct comparison_params *params,
                 struct name_list *notes)
{
    struct report first_try = snapshot(run->report);
    struct comparison_params at_first = *params;
    at_first.after = &first_try;
    struct comparison first, last;
    comparison_init(&first, &at_first);
    comparison_init(&last, params);
    /* After a failure the check cannot pass, and a driver that failed is not provoked again. */
    for (unsigned tries = 1; !supervisor_exit_code(run->supervisor) && try_again(run, &last, tries);
         tries++) {
        comparison_finish(&last);
        comparison_init(&last, params);
    }
    note_amendments(&first, &last, notes, &run->report->arena);
    comparison_finish(&first);
    comparison_finish(&last);
    report_finish(&first_try);
}
