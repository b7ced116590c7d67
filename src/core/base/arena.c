#include "base/arena.h"

#include "base/alloc.h"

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

/* As strictly aligned as anything that is stored. MSVC has no max_align_t. */
union unit {
    long double number;
    long long integer;
    void *pointer;
};

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    union unit units[];
};

struct arena_adoption {
    struct arena_adoption *older;
    void *object;
    void (*release)(void *object);
};

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        alloc_fail();
    const size_t units = (count * size + sizeof(union unit) - 1) / sizeof(union unit) + GAP_UNITS;
    struct arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < units) {
        const size_t capacity = MAXIMUM(units, BLOCK_UNITS);
        block = alloc_zeroed(1, sizeof *block + capacity * sizeof(union unit));
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        ASAN_POISON_MEMORY_REGION(block->units, capacity * sizeof(union unit));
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
    const char *end = memchr(text, '\0', most);
    const size_t length = end ? (size_t)(end - text) : most;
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

void arena_adopt(struct arena *arena, void *object, void (*release)(void *object))
{
    alloc_track(object, release);
    struct arena_adoption *adoption = arena_alloc(arena, 1, sizeof *adoption);
    *adoption = (struct arena_adoption){arena->adopted, object, release};
    arena->adopted = adoption;
}

void arena_finish(struct arena *arena)
{
    for (; arena->adopted; arena->adopted = arena->adopted->older) {
        alloc_forget(arena->adopted->object);
        arena->adopted->release(arena->adopted->object);
    }
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        alloc_free(block);
    }
}
