/* Heap memory. No function here returns null, so no caller checks. When memory runs out:
 *
 * - Inside alloc_guard(), the work is abandoned, what it allocated is freed, and the guard gives
 *   false. A library puts each of its calls inside one.
 * - Elsewhere, the function given to alloc_set_ending() ends the program.
 *
 * WebAssembly cannot leave a function early, so there the guard traps where it would give false.
 * The script that called it catches the trap and drops the instance, with all its memory. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>

/* A zeroed array. */
NEVER_NULL void *alloc_zeroed(size_t count, size_t size);

/* realloc() for an array. The added part is not zeroed. */
NEVER_NULL void *alloc_resize(void *array, size_t count, size_t size);

/* Accepts null. Code that never runs inside a guard may use free() instead. */
void alloc_free(void *memory);

/* Runs `work`, and gives false if memory ran out in it. Each thread has its own guard, and guards
 * do not nest.
 *
 * On failure `abandon`, unless it is null, is called first, while the stack and memory of the work
 * are still there. It releases what is not memory, such as a device or a lock, and must not
 * allocate. Then all that the work allocated or resized, and did not free, is freed. So the work
 * may read an older object, but must not add to one that is used after a failure. */
MUST_CHECK bool alloc_guard(void (*work)(void *context), void (*abandon)(void *context),
                            void *context);

/* Makes a failing guard also release another library's object, until alloc_forget() is called. */
void alloc_track(void *object, void (*release)(void *object));
void alloc_forget(const void *object);

/* For code that finds that another library has run out of memory. */
_Noreturn void alloc_fail(void);

/* For a program, before it starts a thread. `end` must not return. */
void alloc_set_ending(void (*end)(void));
