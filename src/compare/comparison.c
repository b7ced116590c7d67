#include "compare/comparison.h"

#include "compare/pairing.h"
#include "compare/upgrade.h"
#include "report/names.h"

#include <stdlib.h>
#include <string.h>

#define NOTE(list, arena, ...) name_list_add(list, arena_format(arena, __VA_ARGS__), arena)

static void note_text(struct name_list *notes, const char *what, const char *before,
                      const char *after, struct arena *arena)
{
    before = before ? before : "unknown";
    after = after ? after : "unknown";
    if (strcmp(before, after) != 0)
        NOTE(notes, arena, "%s was %s, and is now %s.", what, before, after);
}

static void note_settings(struct name_list *notes, const struct name_list *these,
                          const struct name_list *those, const char *when, struct arena *arena)
{
    for (size_t i = 0; i < these->count; i++)
        if (name_index(those->names, those->count, these->names[i]) < 0)
            NOTE(notes, arena, "Only the %s run was altered by %s.", when, these->names[i]);
}

static void note_surroundings(struct adapter_comparison *pair, struct arena *arena)
{
    const struct report_adapter *before = pair->before, *after = pair->after;
    const struct identity *first = &before->adapter.identity, *second = &after->adapter.identity;
    struct name_list *notes = &pair->notes;
    note_text(notes, "The adapter", first->name, second->name, arena);
    note_text(notes, "The driver", first->driver_name, second->driver_name, arena);
    note_text(notes, "The driver's version", first->driver_version, second->driver_version, arena);
    note_settings(notes, &before->altered_by, &after->altered_by, "earlier", arena);
    note_settings(notes, &after->altered_by, &before->altered_by, "later", arena);
}

static void compare_advice(struct adapter_comparison *pair, struct arena *arena)
{
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        const struct advice_change change = {pair, advice,
                                             advice_derive(advice, pair->before).answer,
                                             advice_derive(advice, pair->after)};
        if (change.before == change.after.answer)
            continue;
        pair->advice = arena_grow(arena, pair->advice, pair->advice_count, sizeof change);
        pair->advice[pair->advice_count++] = change;
    }
}

static void gather_advice(struct comparison *comparison)
{
    static const struct {
        enum answer before, after;
    } gravest_first[] = {
        {ANSWER_YES, ANSWER_NO},     {ANSWER_YES, ANSWER_UNKNOWN}, {ANSWER_UNKNOWN, ANSWER_NO},
        {ANSWER_NO, ANSWER_UNKNOWN}, {ANSWER_NO, ANSWER_YES},      {ANSWER_UNKNOWN, ANSWER_YES},
    };
    for (size_t rank = 0; rank < ARRAY_LENGTH(gravest_first); rank++) {
        for (size_t i = 0; i < comparison->adapter_count; i++) {
            for (size_t j = 0; j < comparison->adapters[i].advice_count; j++) {
                const struct advice_change *change = &comparison->adapters[i].advice[j];
                if (change->before != gravest_first[rank].before ||
                    change->after.answer != gravest_first[rank].after)
                    continue;
                comparison->advice = arena_grow(&comparison->arena, comparison->advice,
                                                comparison->advice_count, sizeof *change);
                comparison->advice[comparison->advice_count++] = *change;
            }
        }
    }
}

bool advice_change_needs(const struct advice_change *change, const char *trait)
{
    const struct advice *advice = change->advice;
    return name_index(advice->needs, ARRAY_LENGTH(advice->needs), trait) >= 0 ||
           name_index(advice->wgsl_needs, ARRAY_LENGTH(advice->wgsl_needs), trait) >= 0;
}

struct entry {
    const char *name;
    const struct trait *trait;
};

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct entry *)one)->name, ((const struct entry *)other)->name);
}

static const struct entry *index_traits(const struct report_adapter *adapter, struct arena *arena)
{
    struct entry *index = arena_alloc(arena, adapter->trait_count, sizeof *index);
    for (size_t i = 0; i < adapter->trait_count; i++)
        index[i] = (struct entry){adapter->traits[i].name, &adapter->traits[i]};
    qsort(index, adapter->trait_count, sizeof *index, by_name);
    return index;
}

static void compare_adapter(struct comparison *comparison, struct adapter_comparison *pair,
                            const struct expectations *expectations)
{
    struct arena *arena = &comparison->arena;
    const struct report_adapter *before = pair->before, *after = pair->after;
    const bool on_cpu =
        before->adapter.identity.type == ADAPTER_CPU && after->adapter.identity.type == ADAPTER_CPU;
    const size_t most = before->trait_count + after->trait_count;
    const struct entry *index = index_traits(after, arena);
    bool *seen = arena_alloc(arena, after->trait_count, sizeof *seen);
    pair->differences = arena_alloc(arena, most, sizeof *pair->differences);
    for (size_t i = 0; i < most; i++) {
        const struct trait *earlier = i < before->trait_count ? &before->traits[i] : NULL;
        const struct trait *later = earlier ? NULL : &after->traits[i - before->trait_count];
        const struct entry key = {.name = earlier ? earlier->name : later->name};
        const struct entry *found =
            bsearch(&key, index, after->trait_count, sizeof *index, by_name);
        if (found && seen[found - index])
            continue;
        if (found)
            seen[found - index] = true;
        const struct expectation expectation = expectation_for(expectations, key.name);
        pair->differences[pair->count++] =
            difference_of(earlier, found ? found->trait : NULL, on_cpu, &expectation);
    }
    compare_advice(pair, arena);
    upgrade_excuse(comparison, pair, arena);
    for (size_t i = 0; i < pair->count; i++)
        comparison->totals[pair->differences[i].change]++;
    note_surroundings(pair, arena);
}

void comparison_init(struct comparison *comparison, const struct comparison_params *params)
{
    const struct report *before = params->before, *after = params->after;
    *comparison = (struct comparison){
        .before = before, .after = after, .allow_device_loss = params->allow_device_loss};
    struct arena *arena = &comparison->arena;
    const struct report_adapter **partners = pair_adapters(before, after, arena);
    if (params->pair_lone_adapters && before->adapter_count == 1 && after->adapter_count == 1)
        partners[0] = after->adapters;

    bool *paired = arena_alloc(arena, after->adapter_count, sizeof *paired);
    comparison->adapters = arena_alloc(arena, before->adapter_count + after->adapter_count,
                                       sizeof *comparison->adapters);
    for (size_t i = 0; i < before->adapter_count; i++) {
        struct adapter_comparison *pair = &comparison->adapters[comparison->adapter_count++];
        pair->before = &before->adapters[i];
        pair->after = partners[i];
        if (!pair->after) {
            comparison->totals[CHANGE_MISSING]++;
            continue;
        }
        paired[pair->after - after->adapters] = true;
        compare_adapter(comparison, pair, params->expectations);
    }
    for (size_t i = 0; i < after->adapter_count; i++)
        if (!paired[i])
            comparison->adapters[comparison->adapter_count++].after = &after->adapters[i];
    gather_advice(comparison);

    note_text(&comparison->notes, "The level", level_names[before->level],
              level_names[after->level], arena);
    note_text(&comparison->notes, "The version of gputraits", before->tool_version,
              after->tool_version, arena);
}

void comparison_finish(struct comparison *comparison)
{
    arena_finish(&comparison->arena);
    *comparison = (struct comparison){0};
}

size_t comparison_failures(const struct comparison *comparison)
{
    size_t count = 0;
    for (enum change change = 0; change < CHANGE_COUNT; change++)
        count += change_fails(change) ? comparison->totals[change] : 0;
    return count;
}
