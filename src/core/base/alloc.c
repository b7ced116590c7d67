#include "base/alloc.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifndef __wasm__
#include <setjmp.h>
#endif

struct tracked {
    void *object;
    void (*release)(void *object);
};

/* Not on the stack, where what changes after setjmp() would be lost. */
static THREAD_LOCAL struct guard {
    bool active;
    void (*abandon)(void *context);
    void *context;
    struct tracked *tracked; /* oldest first */
    size_t count, capacity;
#ifndef __wasm__
    jmp_buf start;
#endif
} guard;

static void (*ending)(void);

void alloc_set_ending(void (*end)(void))
{
    ending = end;
}

static void end_guard(void)
{
    free(guard.tracked);
    guard = (struct guard){0};
}

void alloc_fail(void)
{
    if (guard.active) {
        if (guard.abandon)
            guard.abandon(guard.context);
        while (guard.count) {
            const struct tracked newest = guard.tracked[--guard.count];
            newest.release(newest.object);
        }
#ifndef __wasm__
        longjmp(guard.start, 1);
#endif
    }
    if (ending)
        ending();
    abort();
}

bool alloc_guard(void (*work)(void *context), void (*abandon)(void *context), void *context)
{
    assert(!guard.active);
    guard = (struct guard){.active = true, .abandon = abandon, .context = context};
#ifndef __wasm__
    if (setjmp(guard.start)) {
        end_guard();
        return false;
    }
#endif
    work(context);
    end_guard();
    return true;
}

static bool make_room_to_track(void)
{
    if (!guard.active || guard.count < guard.capacity)
        return true;
    const size_t capacity = MAXIMUM(2 * guard.capacity, 64);
    struct tracked *grown = realloc(guard.tracked, capacity * sizeof *grown);
    if (!grown)
        return false;
    guard.tracked = grown;
    guard.capacity = capacity;
    return true;
}

void alloc_track(void *object, void (*release)(void *object))
{
    if (!make_room_to_track()) {
        release(object);
        alloc_fail();
    }
    if (guard.active)
        guard.tracked[guard.count++] = (struct tracked){object, release};
}

/* From the newest, which is usually the one. */
static struct tracked *find_tracked(const void *object)
{
    for (size_t i = guard.count; object && i--;)
        if (guard.tracked[i].object == object)
            return &guard.tracked[i];
    return NULL;
}

void alloc_forget(const void *object)
{
    struct tracked *found = find_tracked(object);
    if (!found)
        return;
    guard.count--;
    memmove(found, found + 1, (size_t)(guard.tracked + guard.count - found) * sizeof *found);
}

void *alloc_zeroed(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        alloc_fail();
    alloc_track(memory, free);
    return memory;
}

void *alloc_resize(void *array, size_t count, size_t size)
{
    if ((size && count > SIZE_MAX / size) || !make_room_to_track())
        alloc_fail();
    struct tracked *found = find_tracked(array);
    void *memory = realloc(array, MAXIMUM(count * size, 1));
    if (!memory)
        alloc_fail();
    if (found)
        found->object = memory;
    else
        alloc_track(memory, free);
    return memory;
}

void alloc_free(void *memory)
{
    alloc_forget(memory);
    free(memory);
}
