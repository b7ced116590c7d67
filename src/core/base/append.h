/* Text that grows on the heap. */
#pragma once

#include "base/alloc.h"

#include <string.h>

static inline void append_bytes(char **text, size_t *length, size_t *capacity, const void *bytes,
                                size_t count)
{
    if (*capacity - *length <= count) {
        *capacity = 2 * (*length + count) + 256;
        *text = alloc_resize(*text, *capacity, 1);
    }
    memcpy(*text + *length, bytes, count);
    *length += count;
    (*text)[*length] = '\0';
}

/* For a struct with `text`, `length` and `capacity`, which start as zero. `text` is terminated, and
 * is for alloc_free(). */
#define APPEND(to, bytes, count)                                                                   \
    append_bytes(&(to)->text, &(to)->length, &(to)->capacity, bytes, count)
