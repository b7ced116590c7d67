/*
 * The latest snapshot of each repository, and its pin: the key that must sign the repository's
 * snapshots, with the sequence number of the one that is stored.
 */
#pragma once

#include "store/store.h"

struct pin {
    const char *key; /* null for a repository that was never synced */
    uint64_t sequence;
    const char *etag; /* may be null */
    uint64_t entries;
};

MUST_CHECK bool snapshots_find_pin(struct store *store, const char *repository, struct pin *pin,
                                   struct arena *arena, struct error *error);

/* Removes a repository's snapshot and its pin. Fails with ERROR_INPUT where there is none. */
MUST_CHECK bool snapshots_forget(struct store *store, const char *repository, struct error *error);

/*
 * Begins the transaction that replaces a repository's snapshot, and reads the current pin. After a
 * failure the calls below do nothing, and snapshots_end_swap() reports it.
 */
void snapshots_begin_swap(struct store *store, const char *repository, struct pin *pin,
                          struct arena *arena);

/* Drops the repository's entries, and returns the ID to pass to snapshots_add_entry(). */
int64_t snapshots_replace(struct store *store, const char *repository, const struct pin *pin);

/* `summary` is what a look-up weighs, and `details` what it shows. */
void snapshots_add_entry(struct store *store, int64_t snapshot, const struct identity *identity,
                         uint64_t reports, const char *summary, const char *details);

/* Commits, unless there is a `refusal`, which then becomes the error. */
MUST_CHECK bool snapshots_end_swap(struct store *store, const struct error *refusal,
                                   struct error *error);
