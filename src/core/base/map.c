#include "base/map.h"

#include "base/alloc.h"
#include "base/hash.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct map_entry {
    const char *key;
    void *value;
};

/* The entry of a key, or the empty one where it would go. */
static struct map_entry *seek(const struct map *map, const char *key)
{
    const uint64_t hash = hash_text(key);
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0)
            return entry;
    }
}

static void grow(struct map *map)
{
    struct map_entry *old = map->entries;
    const size_t old_capacity = map->capacity;
    map->capacity = MAXIMUM(2 * old_capacity, 64);
    map->entries = alloc_zeroed(map->capacity, sizeof *old);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *seek(map, old[i].key) = old[i];
    alloc_free(old);
}

void **map_place(struct map *map, const char *key)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_entry *entry = seek(map, key);
    if (!entry->key) {
        entry->key = arena_string(&map->keys, key);
        map->count++;
    }
    return &entry->value;
}

void *map_find(const struct map *map, const char *key)
{
    return map->count ? seek(map, key)->value : NULL;
}

void map_finish(struct map *map)
{
    alloc_free(map->entries);
    arena_finish(&map->keys);
    *map = (struct map){0};
}
