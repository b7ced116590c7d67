#include "base/arena.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* To AddressSanitizer a block is one object, unless it is told of gaps between the allocations. */
#ifdef GPUTRAITS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { GAP_UNITS = 1 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
enum { GAP_UNITS = 0 };
#endif

enum { BLOCK_UNITS = 512, FIRST_CAPACITY = 4 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    max_align_t units[];
};

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    assert(count <= SIZE_MAX / 2 / size);
    const size_t units = (count * size + sizeof(max_align_t) - 1) / sizeof(max_align_t) + GAP_UNITS;
    struct arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < units) {
        const size_t capacity = MAXIMUM(units, BLOCK_UNITS);
        block = alloc_zeroed(1, sizeof *block + capacity * sizeof(max_align_t));
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        ASAN_POISON_MEMORY_REGION(block->units, capacity * sizeof(max_align_t));
    }
    void *memory = &block->units[block->used];
    block->used += units;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    return memory;
}

void *arena_grow(struct arena *arena, void *array, size_t count, size_t size)
{
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY, size);
    /* The capacity is the next power of two, so it need not be stored. */
    if (count < FIRST_CAPACITY || (count & (count - 1)))
        return array;
    return memcpy(arena_alloc(arena, 2 * count, size), array, count * size);
}

char *arena_string(struct arena *arena, const char *text)
{
    if (!text)
        return NULL;
    const size_t size = strlen(text) + 1;
    return memcpy(arena_alloc(arena, size, 1), text, size);
}

char *arena_prefix(struct arena *arena, const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_finish(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
