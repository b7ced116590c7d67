/* A census that a thread keeps up with the ledger, so that its readers never ask the database.
 * Whoever reads it sees every change that was committed a lease before the reading began. */
#pragma once

#include "server/pool/census.h"

struct mirror;

/* Takes over the ledger, on failure too, and loads it. */
MUST_CHECK struct mirror *mirror_create(struct ledger *ledger, struct error *error);
void mirror_destroy(struct mirror *mirror);

/* Returns once every later reader will see what was committed by that moment of uv_hrtime(). That
 * takes a lease at most. */
void mirror_catch_up(struct mirror *mirror, uint64_t committed_ns);

/* Gives the census, locked. Where its lease has run out and is not renewed within a few seconds, it
 * gives null, since an old yes may have been refuted. */
MUST_CHECK struct census *mirror_lock(struct mirror *mirror, struct error *error);

/* What was copied out may still point into the census, until mirror_release(). */
void mirror_unlock(struct mirror *mirror);
void mirror_release(struct census *census);
