#include "report/containment.h"

#include "report/names.h"
#include "report/report_json.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

/* Free text is saved as it is written, redacted. */
static bool same_redacted(const char *one, const char *other, struct arena *arena)
{
    return same_text(one, other) || same_text(text_redact(one, arena), text_redact(other, arena));
}

static bool same_names(const struct name_list *one, const struct name_list *other,
                       struct arena *arena)
{
    bool same = one->count == other->count;
    for (size_t i = 0; same && i < one->count; i++)
        same = same_redacted(one->names[i], other->names[i], arena);
    return same;
}

/* A tool that sorts keys changes the order of the axes. */
static bool same_series(const struct series *one, const struct series *other)
{
    const size_t axis_count = series_axis_count(one);
    bool same = one->count == other->count && axis_count == series_axis_count(other);
    for (size_t i = 0; same && i < one->count; i++)
        same = one->points[i].value == other->points[i].value &&
               one->points[i].spread == other->points[i].spread;
    for (size_t axis = 0; same && axis < axis_count; axis++) {
        const int other_axis = name_index(other->axes, axis_count, one->axes[axis]);
        same = other_axis >= 0;
        for (size_t i = 0; same && i < one->count; i++)
            same = one->points[i].at[axis] == other->points[i].at[other_axis];
    }
    return same;
}

static bool same_trait(const struct trait *one, const struct trait *other, struct arena *arena)
{
    return one->status == other->status && one->failure == other->failure &&
           one->probe_version == other->probe_version && one->has_value == other->has_value &&
           one->value == other->value && one->noisy == other->noisy &&
           one->trials == other->trials && one->spread == other->spread &&
           same_text(one->unit, other->unit) && same_redacted(one->reason, other->reason, arena) &&
           same_redacted(one->witness, other->witness, arena) &&
           same_series(&one->series, &other->series);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct trait *)one)->name, ((const struct trait *)other)->name);
}

static bool has_traits(const struct report_adapter *whole, const struct report_adapter *part,
                       bool finished, struct arena *arena)
{
    if (finished && whole->trait_count != part->trait_count)
        return false;
    struct trait *sorted = arena_alloc(arena, whole->trait_count + 1, sizeof *sorted);
    for (size_t i = 0; i < whole->trait_count; i++)
        sorted[i] = whole->traits[i];
    qsort(sorted, whole->trait_count, sizeof *sorted, compare_names);
    for (size_t i = 0; i < part->trait_count; i++) {
        const struct trait *trait = &part->traits[i];
        const struct trait *found =
            bsearch(trait, sorted, whole->trait_count, sizeof *sorted, compare_names);
        if (!found || !same_trait(found, trait, arena))
            return false;
    }
    return true;
}

static bool same_adapter(const struct adapter *one, const struct adapter *other,
                         enum adapter_detail detail)
{
    struct json_writer one_json = {0}, other_json = {0};
    adapter_write(&one_json, one, detail, NULL);
    adapter_write(&other_json, other, detail, NULL);
    const bool same = same_text(one_json.text, other_json.text);
    json_writer_finish(&one_json);
    json_writer_finish(&other_json);
    return same;
}

bool report_contains(const struct report *whole, const struct report *part)
{
    struct arena arena = {0};
    bool contains = same_text(whole->started_at, part->started_at) &&
                    same_text(whole->tool_version, part->tool_version) &&
                    whole->level == part->level && whole->seed == part->seed &&
                    same_names(&whole->families, &part->families, &arena) &&
                    (!part->label || same_text(whole->label, part->label)) &&
                    (part->complete ? whole->complete && whole->adapter_count == part->adapter_count
                                    : whole->adapter_count >= part->adapter_count);
    for (size_t i = 0; contains && i < part->adapter_count; i++) {
        const struct report_adapter *one = &whole->adapters[i], *other = &part->adapters[i];
        contains = same_adapter(&one->adapter, &other->adapter,
                                part->label ? ADAPTER_LOCAL : ADAPTER_PUBLIC) &&
                   same_names(&one->altered_by, &other->altered_by, &arena) &&
                   has_traits(one, other, part->complete, &arena);
    }
    arena_finish(&arena);
    return contains;
}
