#include "output/comparison_words.h"

#include "output/words.h"
#include "report/names.h"
#include "text/text.h"

#include <math.h>
#include <string.h>

static const char *figure(double value, const char *unit, struct arena *arena)
{
    return arena_format(arena, "%s%s%s", words_number(value, arena), unit ? " " : "",
                        unit ? unit : "");
}

static const char *result(const struct trait *trait, bool at_point,
                          const struct series_point *point, struct arena *arena)
{
    if (!trait || (at_point && !point))
        return "absent";
    const char *status = trait_status_names[trait->status];
    const char *value = figure(at_point ? point->value : trait->value, trait->unit, arena);
    if (trait->status == TRAIT_MEASURED)
        return trait->noisy ? arena_format(arena, "%s, noisy", value) : value;
    if (trait->failure)
        return arena_format(arena, "%s: %s", status, failure_names[trait->failure]);
    return trait->has_value ? arena_format(arena, "%s: %s", status, value) : status;
}

const char *words_before(const struct difference *difference, struct arena *arena)
{
    return result(difference->before, difference->point_before, difference->point_before, arena);
}

const char *words_after(const struct difference *difference, struct arena *arena)
{
    return result(difference->after, difference->point_before, difference->point_after, arena);
}

static void append(const char **text, const char *separator, const char *more, struct arena *arena)
{
    if (more)
        *text = **text ? arena_format(arena, "%s%s%s", *text, separator, more) : more;
}

static const char *place(const struct series *series, const struct series_point *point,
                         struct arena *arena)
{
    const char *axes[SERIES_MAX_AXES];
    const size_t count = series_axis_count(series);
    for (size_t i = 0; i < count; i++)
        axes[i] = arena_format(arena, "%s %g", series->axes[i], point->at[i]);
    return arena_format(arena, "at %s", text_list(axes, count, arena));
}

static const char *movement(const struct difference *difference, struct arena *arena)
{
    const struct series_point *from = difference->point_before, *to = difference->point_after;
    if (difference->before->status != TRAIT_MEASURED ||
        difference->after->status != TRAIT_MEASURED || (from && !to))
        return NULL;
    const double before = from ? from->value : difference->before->value;
    const double rise = ((from ? to->value : difference->after->value) - before) / fabs(before);
    if (!isfinite(rise) || rise == 0)
        return NULL;
    const char *size = arena_format(arena, "%+.1f%%", 100 * rise);
    return change_fails(difference->change) && difference->tolerance > 0
               ? arena_format(arena, "%s, with %.1f%% allowed", size, 100 * difference->tolerance)
               : size;
}

const char *words_detail(const struct difference *difference, struct arena *arena)
{
    const struct trait *before = difference->before, *after = difference->after;
    const char *text = "";
    if (difference->point_before)
        text = place(&before->series, difference->point_before, arena);
    if (before && after)
        append(&text, ": ", movement(difference, arena), arena);
    if (after && after->status != TRAIT_MEASURED && after->status != TRAIT_HOLDS)
        append(&text, "; ", after->reason, arena);
    if (before && after && before->probe_version != after->probe_version)
        append(&text, "; ",
               arena_format(arena, "the probe itself changed, from version %u to %u",
                            before->probe_version, after->probe_version),
               arena);
    if (difference->change == CHANGE_EXCUSED) {
        append(&text, "; ", difference->excuse, arena);
        append(&text, ": ", difference->reason, arena);
    }
    return text;
}

const char *words_difference(const struct difference *difference, struct arena *arena)
{
    const char *detail = words_detail(difference, arena);
    return arena_format(arena, "%s: was %s, now %s%s%s%s", change_names[difference->change],
                        words_before(difference, arena), words_after(difference, arena),
                        *detail ? " (" : "", detail, *detail ? ")" : "");
}

static const struct adapter *shown_adapter(const struct adapter_comparison *pair)
{
    return &(pair->after ? pair->after : pair->before)->adapter;
}

const char *words_pair(const struct comparison *comparison, const struct adapter_comparison *pair,
                       struct arena *arena)
{
    const struct adapter *adapter = shown_adapter(pair);
    size_t namesakes = 0;
    for (size_t i = 0; i < comparison->adapter_count; i++)
        namesakes += strcmp(shown_adapter(&comparison->adapters[i])->identity.name,
                            adapter->identity.name) == 0;
    if (namesakes == 1)
        return adapter->identity.name;
    const char *address = adapter->local.pci_address;
    return arena_format(arena, "%s (adapter %zu%s%s)", adapter->identity.name,
                        (size_t)(pair - comparison->adapters), address ? ", at " : "",
                        address ? address : "");
}

const char *words_advice_change(const struct comparison *comparison,
                                const struct advice_change *change, struct arena *arena)
{
    const char *text =
        arena_format(arena, "%s was %s, and is now %s, on %s", change->advice->name,
                     answer_names[change->before], answer_names[change->after.answer],
                     words_pair(comparison, change->pair, arena));
    if (change->after.answer != ANSWER_YES)
        append(&text, ": ", words_shortfall(&change->after, change->pair->after, arena), arena);
    return arena_format(arena, "%s.", text);
}

static const char *adapter_option(const struct adapter *adapter, struct arena *arena)
{
    const char *address = adapter->local.pci_address;
    const struct identity *identity = &adapter->identity;
    if (address && *address && !address[text_shape_length(address, "ffff:ff:ff.f")])
        return arena_format(arena, " --adapter %s", address);
    if (identity->vendor_id.known && identity->device_id.known)
        return arena_format(arena, " --adapter %04x:%04x", identity->vendor_id.value,
                            identity->device_id.value);
    return "";
}

const char *words_advice_repeat(const struct comparison *comparison,
                                const struct advice_change *change, struct arena *arena)
{
    const struct adapter *adapter = &change->pair->after->adapter;
    return arena_format(
        arena, "%s%s%s",
        words_repeat(comparison->after, &adapter->identity, change->advice->name, arena),
        adapter_option(adapter, arena),
        comparison->allow_device_loss ? " --allow-device-loss" : "");
}

/* Twice the change, which leaves room to rank a fix just under the mildest change that fails. */
static int gravity(const struct difference *difference)
{
    return difference->change == CHANGE_CHANGED && difference_is_fix(difference)
               ? 2 * CHANGE_UNRESOLVED - 1
               : 2 * (int)difference->change;
}

const struct difference **rows_of(const struct adapter_comparison *pair, struct arena *arena)
{
    const struct difference **rows =
        arena_alloc(arena, pair->count + 1, sizeof(struct difference *));
    size_t count = 0;
    for (int wanted = 2 * CHANGE_COUNT; wanted > 2 * CHANGE_SAME; wanted--)
        for (size_t i = 0; i < pair->count; i++)
            if (gravity(&pair->differences[i]) == wanted)
                rows[count++] = &pair->differences[i];
    return rows;
}

const char *words_unpaired(const struct adapter_comparison *pair)
{
    return !pair->after    ? "This adapter is missing from the later run."
           : !pair->before ? "This adapter is new, so there is nothing to compare it with."
                           : NULL;
}

const char *words_totals(const struct comparison *comparison, struct arena *arena)
{
    const char *text = "";
    for (size_t change = CHANGE_COUNT; change--;)
        if (comparison->totals[change])
            append(&text, ", ",
                   arena_format(arena, "%zu %s", comparison->totals[change], change_names[change]),
                   arena);
    return *text ? text : "no traits";
}

static const char *excused_name(const struct difference *difference, struct arena *arena)
{
    const char *more = difference->reason;
    const struct trait *before = difference->before, *after = difference->after;
    if (!more && before && after && before->status == after->status)
        more = movement(difference, arena);
    else if (!more && (trait_is_decided(before) || trait_is_decided(after)))
        more = words_after(difference, arena);
    return more ? arena_format(arena, "%s (%s)", difference->name, more) : difference->name;
}

struct name_list words_excuses(const struct adapter_comparison *pair, struct arena *arena)
{
    struct name_list excuses = {0};
    for (size_t i = 0; i < pair->count; i++)
        if (pair->differences[i].change == CHANGE_EXCUSED)
            name_list_add(&excuses, pair->differences[i].excuse, arena);
    const char **names = arena_alloc(arena, pair->count, sizeof *names);
    for (size_t kind = 0; kind < excuses.count; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < pair->count; i++)
            if (pair->differences[i].change == CHANGE_EXCUSED &&
                strcmp(pair->differences[i].excuse, excuses.names[kind]) == 0)
                names[count++] = excused_name(&pair->differences[i], arena);
        excuses.names[kind] = arena_format(arena, "Excused, because %s: %s.", excuses.names[kind],
                                           text_list(names, count, arena));
    }
    return excuses;
}
