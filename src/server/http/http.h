/* The HTTP server: routing, tokens and limits. Each connection has a thread, so a handler may
 * block. */
#pragma once

#include "server/http/address.h"
#include "server/http/exchange.h"
#include "server/http/tokens.h"
#include "server/store/ledger.h"

struct route {
    const char *path; /* if it ends in a slash and is not "/", it also matches the paths below it */
    void (*handle)(struct exchange *exchange);
    size_t max_body; /* nonzero for a route that takes POST; zero for GET and HEAD */
    unsigned cost;   /* charged against the rate limit; a route that costs 0 needs no token */
    unsigned (*surcharge)(struct exchange *exchange); /* any extra cost of a request; may be null */
};

struct http_settings {
    const struct route *routes; /* ends with a pathless route, for all other requests */
    void *service;              /* for the handlers */
    refusal_page *refusal_page;
    struct secrets secrets;
    struct proxies proxies;
    struct tokens tokens;
    unsigned connections, timeout_s;
    uint32_t writes_per_minute, reads_per_minute;
};

struct http;

/* Takes over the listening socket, and borrows the settings. Sets `*started` before any handler
 * runs. Fails with ERROR_STORAGE. */
MUST_CHECK bool http_start(struct http **started, int listener,
                           const struct http_settings *settings, struct error *error);

/* Cuts off late connections. Call it a few times a second. */
void http_sweep(struct http *http);

/* Stops listening, gives the requests in progress the time-out to end, and frees the server. */
void http_drain(struct http *http);

void http_write_metrics(struct http *http, FILE *stream);
