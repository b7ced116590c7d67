/* Memory that is released all at once. A zeroed arena is ready for use. */
#pragma once

#include "base/macros.h"

#include <stddef.h>

struct arena {
    struct arena_block *newest;
    struct arena_adoption *adopted;
};

/* A zeroed array. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t count, size_t size);

/* Returns `array`, or a copy of it, with room for one more than its `count` elements. The array
 * starts as null, and grows by this function alone. */
NEVER_NULL void *arena_grow(struct arena *arena, void *array, size_t count, size_t size);

/* A copy of `text`; null for null. */
char *arena_string(struct arena *arena, const char *text);

/* A copy of `text` that ends after `most` bytes, if not before. */
char *arena_prefix(struct arena *arena, const char *text, size_t most);

PRINTF_LIKE(2, 3) char *arena_format(struct arena *arena, const char *format, ...);

/* Makes an object of another library last as long as the arena. */
void arena_adopt(struct arena *arena, void *object, void (*release)(void *object));

/* Frees everything, and leaves the arena ready for use. */
void arena_finish(struct arena *arena);
