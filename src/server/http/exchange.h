/* A request and its reply, as a handler sees them. */
#pragma once

#include "base/arena.h"
#include "text/json_write.h"

#include <sys/types.h>

struct exchange;

/* Sets a reply that tells a person why a request failed. */
typedef void refusal_page(struct exchange *exchange, unsigned status, const char *message);

struct exchange {
    struct arena arena; /* lasts until the reply is sent */
    struct MHD_Connection *connection;
    void *service;
    refusal_page *refusal_page; /* or null */
    const char *path, *tail;    /* `tail` is the part after the route's own path */
    uint64_t network;           /* a keyed hash of the client's network */
    char *body;
    size_t length;
    /* The reply, once it is set: */
    unsigned status;
    struct MHD_Response *response;
    uint64_t response_length;
};

/* Null where it is absent or empty. */
const char *exchange_parameter(const struct exchange *exchange, const char *name);
const char *exchange_header(const struct exchange *exchange, const char *name);

/* All lines of a header, joined with commas. */
const char *exchange_header_list(struct exchange *exchange, const char *name);

/* Replies with an error unless each parameter is among `names`, up to a null, and is given once. A
 * misspelt one would otherwise widen a question unnoticed. */
bool exchange_expect(struct exchange *exchange, const char *const *names);

enum { EXCHANGE_SOURCE_FAILED = -2 };

/* A body that is read as the client takes it. */
struct exchange_source {
    void *context;
    uint64_t length;
    /* Gives how many bytes it read, or EXCHANGE_SOURCE_FAILED, which closes the connection. */
    ssize_t (*read)(void *context, uint64_t offset, char *buffer, size_t size);
    void (*release)(void *context);
};

/* Each of these sets the reply. They take over what they are given: text from malloc(), the
 * writer's text, or the source's context. */
void exchange_reply(struct exchange *exchange, unsigned status, const char *type, char *text,
                    size_t length);
void exchange_reply_json(struct exchange *exchange, unsigned status, struct json_writer *writer);
void exchange_reply_from(struct exchange *exchange, const char *type,
                         const struct exchange_source *source);

/* Replies with an error: a page for a browser, and JSON for any other client. */
PRINTF_LIKE(4, 5)
void exchange_fail(struct exchange *exchange, unsigned status, const char *code, const char *format,
                   ...);

/* Replies with 503. It does not give the cause, which only the operator should see. */
void exchange_unavailable(struct exchange *exchange);

/* The reply must already be set. */
void exchange_add_header(struct exchange *exchange, const char *name, const char *value);

/* Gives a reply that is set its ETag, and makes it a 304 if the client has that already. */
void exchange_tag(struct exchange *exchange, const char *etag);
