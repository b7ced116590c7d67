/* Stands in for libmicrohttpd, so that a request reaches the server's callbacks with no socket. */
#pragma once

#include "../fuzz.h"

struct reply_seen {
    unsigned status; /* zero if the server hung up */
    const char *type;
    const char *body; /* terminated; null for a file */
    size_t length;
};

/* `headers` has a line for each. The reply is in `arena`. */
struct reply_seen daemon_serve(const char *method, const char *target, struct piece headers,
                               struct piece body, struct arena *arena);
