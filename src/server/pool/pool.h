/*
 * Pooling combines the ballots of one device at one driver version into one result. A ballot is one
 * adapter of one report, and ballots are counted by voice: see voice.h. Nothing here keeps state,
 * so a ban, a change of trust or a retraction applies to the past too.
 */
#pragma once

#include "advice/pooled.h"
#include "probes/catalogue.h"
#include "server/store/ledger.h"

/* -1, 0 or 1, as qsort() wants. */
#define ORDER(one, other) (((one) > (other)) - ((one) < (other)))

/* A trait's place is its index among all of the catalogue's. Null from the end on. */
const struct trait_declaration *pool_trait_at(size_t place);
size_t pool_trait_place(const struct trait_declaration *declared);
size_t pool_trait_count(void);

enum stance { STANCE_NONE, STANCE_PASS, STANCE_ERROR, STANCE_VIOLATION, STANCE_FIGURE };

/* What a ballot says of one trait. */
struct mark {
    uint8_t stance;
    uint16_t figure; /* its index in the ballot's figures */
    uint32_t probe_version;
};

/*
 * Returns a mark for each place. Retired results, and traits that the catalogue lacks, get no mark.
 * In `results`, the `value` of a measured trait must be the index of its figure.
 */
struct mark *pool_marks(const struct report_adapter *results, struct arena *arena);

struct submitter {
    char key[ENVELOPE_HEX_SIZE];
    enum trust trust;
};

/* One adapter of one report. */
struct ballot {
    int64_t serial;                    /* in the order of arrival */
    const struct submitter *submitter; /* the same pointer for the same key */
    uint64_t network;
    enum trust trust; /* the submitter's, at the moment that is being pooled */
    enum level level;
    const struct identity *identity;
    const struct mark *marks;
    const double *figures; /* NAN for one that is not to be used */
    const char *report_id, *started_at;
};

/* Whether untrusted keys saw it violated, and no trusted one did. */
bool pool_is_alleged(const struct pooled_verdict *verdict);

/*
 * Returns the ballot whose identity is shown for them all: the earliest trusted one, or else the
 * earliest. Returns null if all are banned.
 */
const struct ballot *pool_namer(const struct ballot *ballots, size_t count);

/* Pools the traits for which `wanted` is true, by place, or all of them for null. The order of the
 * ballots does not matter; they are reordered, and their networks changed. The result borrows from
 * them and from the arena, and has no reports if every ballot is banned. */
struct pooled pool(struct ballot *ballots, size_t count, const bool *wanted, struct arena *arena);
