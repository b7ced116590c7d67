/*
 * What each network may use: a rate of requests, and a number of seats. A seat is a connection or,
 * behind a proxy, a request in progress.
 *
 * The tables have a fixed size, so networks whose hashes collide share a quota. The hash is keyed,
 * so nobody can choose whose quota to share. A zeroed table is ready for use by any number of
 * threads.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { QUOTA_SLOTS = 1 << 16 };

struct rate_quota {
    _Atomic uint64_t paid_until_ns[QUOTA_SLOTS];
};

/* Charges for `cost` requests and gives 0, or else the seconds to wait. A minute's worth may come
 * at once. A rate of zero is no limit. */
unsigned rate_quota_charge(struct rate_quota *quota, uint64_t network, uint32_t per_minute,
                           uint32_t cost, uint64_t now_ns);

struct seat_quota {
    atomic_uint taken[QUOTA_SLOTS];
};

bool seat_quota_is_full(const struct seat_quota *quota, uint64_t network, unsigned seats);
void seat_quota_take(struct seat_quota *quota, uint64_t network);
void seat_quota_leave(struct seat_quota *quota, uint64_t network);
