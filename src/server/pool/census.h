/*
 * The census holds every ballot that is not retracted, in memory, by device and driver version. A
 * ballot is one adapter of one report: see pool.h.
 *
 * The census has no lock of its own. Its arrays may move as it grows, but whatever a ballot points
 * to lasts as long as the census.
 */
#pragma once

#include "advice/key.h"
#include "advice/version.h"
#include "server/pool/pool.h"
#include "server/store/feed.h"

enum { DEVICE_ID_SIZE = 25 };

/* One device at one driver version. */
struct census_release {
    const struct census_device *device;
    struct version version;
    size_t number;    /* in the order they were met */
    uint64_t changes; /* how often its ballots have changed */
    struct ballot *ballots;
    size_t count, capacity;
    struct census_release *next; /* of its device, in no order */
};

struct census_device {
    char id[DEVICE_ID_SIZE]; /* a hash of the key, the same in every repository */
    struct key key;
    const char *words; /* what a search looks in */
    struct census_release *releases;
};

struct census {
    struct arena arena;
    void *submitters, *identities, *verdict_sets, *devices, *releases; /* trees */
    struct census_device **by_name, **by_ids;
    size_t device_count, sorted_count, release_count, ballot_count;
    uint64_t rulings; /* how often any key's trust has changed */
    int64_t revision;
    uint64_t generation; /* differs from that of every earlier census */
    _Atomic unsigned users;
};

struct census *census_create(void);
void census_destroy(struct census *census);

/* These take the calls of a `struct follower`. Call census_settle() after them, before reading. */
void census_add_ruling(struct census *census, const char *key, enum trust trust);
void census_add_identity(struct census *census, int64_t id, const struct identity *identity);
void census_add_verdict_set(struct census *census, int64_t id,
                            const struct report_adapter *results);
bool census_add_ballot(struct census *census, const struct feed_ballot *ballot);
void census_settle(struct census *census);

/* Null if there is none. */
const struct census_device *census_find(const struct census *census, const char *id);

struct device_span {
    struct census_device *const *first, *const *end;
};

/* All that key_could_mean() allows, and perhaps more. */
struct device_span census_candidates(const struct census *census, const struct key *asked);

struct device_span census_of_vendor(const struct census *census, uint32_t vendor);

/* Those that follow `device` in the order of names; all of them for null. */
struct device_span census_after(const struct census *census, const struct census_device *device);

/* Whether the release has a ballot from a key that is not banned. */
bool census_is_heard(const struct census_release *release);

/* The same for the release that an identity names, if there is one. */
bool census_has_heard_of(const struct census *census, const struct identity *identity);

/* Copies a release's ballots, with their present trust, and without those that are banned.
 * `ballots` has room for all of them. */
size_t census_copy_ballots(const struct census_release *release, struct ballot *ballots);
