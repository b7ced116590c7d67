/* Requests to one repository, over one connection, with retries. No redirect is followed. */
#pragma once

#include "crowd/client/address.h"

#include <stdint.h>

enum { HTTP_ETAG_SIZE = 128 };

/* Pointers are borrowed. */
struct http {
    struct address address;
    const char *token;    /* printable ASCII; or null */
    bool token_withheld;  /* until the repository asks for one */
    const char *ca_file;  /* null for the system's authorities */
    uint64_t deadline_ns; /* by uv_hrtime(); zero for none */
    void (*on_retry)(const char *cause, double wait_s);
    void *handle; /* null until the first request */
};

struct http_request {
    const char *path;
    const char *body;   /* terminated; null for a GET */
    const char *etag;   /* of the copy that the caller has; or null */
    const char *header; /* another one, as "Name: value"; or null */
    size_t max_reply_bytes;
};

struct http_reply {
    long status; /* zero if no whole reply came */
    char *body;  /* for http_reply_finish() */
    size_t length, capacity, limit;
    char etag[HTTP_ETAG_SIZE]; /* printable ASCII; may be empty */
    char error_code[32];       /* empty unless the body is the protocol's error */
};

/* Succeeds on a status of 2xx or 304, and otherwise fails with ERROR_STORAGE and a message that
 * does not hold the token. Either way the reply is to be finished. */
MUST_CHECK bool http_exchange(struct http *http, const struct http_request *request,
                              struct http_reply *reply, struct error *error);
void http_reply_finish(struct http_reply *reply);

void http_finish(struct http *http);
