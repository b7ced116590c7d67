/* Pointers, found by text. A zeroed map is ready for use. */
#pragma once

#include "base/arena.h"

struct map {
    struct map_entry *entries;
    size_t count, capacity;
    struct arena keys;
};

/* The place of a key's pointer, which starts as null. It lasts until another key is added. */
void **map_place(struct map *map, const char *key);

/* Null for a key that is not there, and adds nothing. */
void *map_find(const struct map *map, const char *key);

void map_finish(struct map *map);
