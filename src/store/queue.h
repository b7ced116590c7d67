/*
 * What has been sent to each repository, and what is still to go. A repository is named by its URL.
 * A parcel is one thing to send: a report, or the retraction of one.
 */
#pragma once

#include "store/store.h"

struct parcel {
    const char *id;      /* at the repository */
    const char *run_id;  /* in this database; null for a retraction */
    const char *payload; /* as the user agreed to it; null for a retraction */
};

struct parcel_list {
    struct parcel *parcels;
    size_t count;
};

void parcel_list_add(struct parcel_list *list, struct parcel parcel, struct arena *arena);

struct queue_state {
    struct name_list unsent;    /* IDs of this machine's finished runs that were never queued */
    struct parcel_list waiting; /* those that have failed least come first */
    const char *last_sent;      /* the ID of the latest parcel, if that is a report */
    bool ever_used;
};

MUST_CHECK bool queue_read(struct store *store, const char *repository, struct queue_state *state,
                           struct arena *arena, struct error *error);

/* Each parcel replaces any earlier one that has the same ID. */
MUST_CHECK bool queue_add(struct store *store, const char *repository,
                          const struct parcel_list *list, struct error *error);

enum queue_result { QUEUE_ACCEPTED, QUEUE_REFUSED, QUEUE_FAILED };

/* Only a parcel that failed goes on waiting. */
MUST_CHECK bool queue_settle(struct store *store, const char *repository,
                             const struct parcel *parcel, enum queue_result result,
                             struct error *error);
