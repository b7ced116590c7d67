/*
 * The mirror is a census that a thread keeps up to date with the ledger, so that readers never
 * query the database. It may lag by at most one lease, which is LEDGER_LEASE_MS: a reader sees
 * every change that was committed at least that long ago.
 */
#pragma once

#include "server/pool/census.h"

struct mirror;

/* Takes over the ledger, on failure too, and loads it. */
MUST_CHECK struct mirror *mirror_create(struct ledger *ledger, struct error *error);
void mirror_destroy(struct mirror *mirror);

/* Returns once every later reader will see what was committed by that moment of uv_hrtime(). That
 * takes a lease at most. */
void mirror_catch_up(struct mirror *mirror, uint64_t committed_ns);

/*
 * Returns the census, locked. If the census is older than a lease, this waits a few seconds for a
 * refresh and then returns null, since an old yes may have been refuted.
 */
MUST_CHECK struct census *mirror_lock(struct mirror *mirror, struct error *error);

/* The census stays alive until mirror_release(), so copies of ballots may still point into it. */
void mirror_unlock(struct mirror *mirror);
void mirror_release(struct census *census);
