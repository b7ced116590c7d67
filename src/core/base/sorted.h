/* Arrays that are kept in order as they grow. */
#pragma once

#include <stddef.h>

/* As for qsort(). */
typedef int ordering(const void *one, const void *other);

/* Orders doubles, from the lowest. */
int compare_numbers(const void *one, const void *other);

/* The index of the first item that is not before `sought`, or `count`. `compare` may be a coarser
 * form of the order that the items are in. */
size_t sorted_seek(const void *items, size_t count, size_t size, const void *sought,
                   ordering *compare);

/* Puts an item, which must lie outside the array, in its place. There must be room for it. */
void sorted_insert(void *items, size_t count, size_t size, const void *item, ordering *compare);
