#include "report/trait.h"

#include <string.h>

bool trait_name_is_valid(const char *name)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    return !name[length] && length <= TRAIT_MAX_NAME && name[0] != '.' && strchr(name, '.');
}

bool trait_was_left_out(const struct trait *trait)
{
    return trait->reason && strncmp(trait->reason, TRAIT_WENT_DOWN, strlen(TRAIT_WENT_DOWN)) == 0;
}

struct trait trait_copy(const struct trait *trait, struct arena *arena)
{
    struct trait copy = *trait;
    copy.name = arena_string(arena, trait->name);
    copy.unit = arena_string(arena, trait->unit);
    copy.reason = arena_string(arena, trait->reason);
    copy.witness = arena_string(arena, trait->witness);
    for (size_t i = 0; i < SERIES_MAX_AXES; i++)
        copy.series.axes[i] = arena_string(arena, trait->series.axes[i]);
    const size_t count = trait->series.count, size = sizeof(struct series_point);
    copy.series.points =
        count ? memcpy(arena_alloc(arena, count, size), trait->series.points, count * size) : NULL;
    return copy;
}

const struct trait *trait_find(const struct trait *traits, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(traits[i].name, name) == 0)
            return &traits[i];
    return NULL;
}

size_t series_axis_count(const struct series *series)
{
    size_t count = 0;
    while (count < SERIES_MAX_AXES && series->axes[count])
        count++;
    return count;
}
