/*
 * Decides from a request's headers whether to serve it. A seat is one of the connections that a
 * network may hold at once: see quota.h.
 */
#pragma once

#include "server/http/http.h"
#include "server/http/quota.h"

struct admission {
    const struct http_settings *settings;
    struct rate_quota reads, writes;
    struct seat_quota seats; /* connections, or behind a proxy, requests in progress */
    atomic_bool warned_of_proxy;
};

uint64_t admission_network(const struct admission *admission, struct address address);
bool admission_has_seat(const struct admission *admission, uint64_t network);

/*
 * Returns the first route that matches, or else the last of the list. Sets the exchange's `tail`.
 */
const struct route *admission_route(const struct admission *admission, struct exchange *exchange,
                                    const char *path);

/*
 * Sets the exchange's `network`, and sets a reply if the request is refused. Returns whether the
 * request took a seat, which the caller must give back when the request ends.
 */
bool admission_judge(struct admission *admission, struct exchange *exchange, struct address peer,
                     const struct route *route, const char *method);

void admission_refuse_size(struct exchange *exchange, const struct route *route);

/* The request's Content-Length, or zero if it has none. */
uint64_t admission_declared_length(const struct exchange *exchange);
