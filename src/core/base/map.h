/* A hash map from strings to pointers. A zeroed map is ready for use. */
#pragma once

#include "base/arena.h"

struct map {
    struct map_entry *entries;
    size_t count, capacity;
    struct arena keys;
};

/*
 * Returns where a key's pointer is stored, and adds the key with a null pointer if it is new. The
 * result is valid until the next call.
 */
void **map_place(struct map *map, const char *key);

/* Null for a key that is not there, and adds nothing. */
void *map_find(const struct map *map, const char *key);

void map_finish(struct map *map);
