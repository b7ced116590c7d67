/* Following a ledger, to keep a copy of what pooling needs. */
#pragma once

#include "server/store/ledger.h"

struct feed_ballot {
    int64_t serial, identity, verdict_set;
    bool retracted; /* then only the serial and the identity are left */
    const char *key, *report_id, *started_at;
    uint64_t network;
    enum level level;
    double figures[PAYLOAD_MAX_TRAITS]; /* NAN for one that is not to be used */
    size_t figure_count;
};

/* What these are given lasts only for the call. An identity or a verdict set comes before the
 * ballots that name it. */
struct follower {
    void *context;
    /*
     * Discard everything received so far. This is called first, and again on each new connection,
     * since the database may have been restored or have failed over in between.
     */
    void (*restart)(void *context);
    void (*ruling)(void *context, const char *key, enum trust trust);
    void (*identity)(void *context, int64_t id, const struct identity *identity);
    /* The `value` of a measured trait is its place among a ballot's figures. */
    void (*verdict_set)(void *context, int64_t id, const struct report_adapter *results);
    /* Returns false if the ballot refers to something that the follower was never given. */
    bool (*ballot)(void *context, const struct feed_ballot *ballot);
    /* Zero at first: */
    int64_t revision;
    uint64_t generation;
};

/* Brings the follower up to the latest revision. After a failure, its copy must not be used. */
MUST_CHECK bool ledger_follow(struct ledger *ledger, struct follower *follower,
                              struct error *error);
