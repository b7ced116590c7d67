/* Heap memory. Inputs are bounded, so running out ends the process with a message. */
#pragma once

#include <stddef.h>

/* A zeroed array, for free(). */
__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);

/* realloc() for an array. The added part is not zeroed. */
__attribute__((returns_nonnull)) void *alloc_resize(void *array, size_t count, size_t size);
