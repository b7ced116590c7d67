/*
 * An excerpt is a copy of some devices' ballots at one revision, which can be pooled without
 * holding the census's lock.
 */
#pragma once

#include "server/pool/mirror.h"

struct excerpt_release {
    struct version version;
    struct ballot *ballots; /* at least one, and none is banned */
    size_t count;
    bool trusted; /* at least one ballot is from a trusted key */
    bool sought;  /* it has the version that the search names, if that names any */
};

struct excerpt_device {
    const char *id;
    struct excerpt_release *releases; /* at least one; the latest version is first */
    size_t release_count, ballot_count;
};

struct excerpt {
    struct arena arena;
    struct census *census; /* not read; held because the ballots point into it */
    int64_t revision;
    struct excerpt_device *devices; /* in the order of names */
    size_t device_count;
    bool more;    /* the limit cut it short */
    size_t total; /* of devices that match, if the search counts them */
};

/* Zeroed, it takes everything. */
struct search {
    const char *id;
    const char *words; /* for terms_read() */
    const char *after; /* start after the device with this ID; an unknown ID finds nothing */
    size_t skip, limit;
    bool counts; /* it goes on past the limit, for the total */
};

MUST_CHECK bool excerpt_take(struct excerpt *excerpt, struct mirror *mirror,
                             const struct search *search, struct error *error);

/* Call it even if excerpt_take() failed. */
void excerpt_finish(struct excerpt *excerpt);

/* The release that stands for a device. Of those that were sought, it is the latest that a trusted
 * key ran, or else the latest. */
const struct excerpt_release *excerpt_foremost(const struct excerpt_device *device);

struct pooled excerpt_pool(const struct excerpt_release *release, const bool *wanted,
                           struct arena *arena);

/* Like excerpt_pool(), but gives only the identity, the submitters and the dates. */
struct pooled excerpt_identify(const struct excerpt_release *release, struct arena *arena);
