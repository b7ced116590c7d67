/* A voice is what counts as one submitter in pooling, however many keys and reports it has. */
#pragma once

#include "server/pool/pool.h"

/* The ballots of one trusted key, or of all the untrusted keys of one network. Those of a key are
 * next to each other. */
struct voice {
    const struct ballot *first, *end;
    bool trusted;
};

/* Reorders the ballots, changes their networks, and counts the voices. `voices` has room for one
 * from each ballot. Banned ballots are in none. */
size_t voices_find(struct ballot *ballots, size_t count, struct voice *voices);
