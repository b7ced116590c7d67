/* Has other threads work on a stream of items, and hands each back to the caller's thread in the
 * order given. It holds a few megabytes of them at most, and a short stream starts no thread. */
#pragma once

#include <stddef.h>

struct relay_params {
    void (*work)(void *item);                   /* on any thread, so it may touch the item alone */
    void (*deliver)(void *context, void *item); /* within relay_add() or relay_destroy() */
    void *context;
};

struct relay;

struct relay *relay_create(const struct relay_params *params);

/* `bytes` is roughly the item's size. */
void relay_add(struct relay *relay, void *item, size_t bytes);

/* Delivers the rest first. */
void relay_destroy(struct relay *relay);
