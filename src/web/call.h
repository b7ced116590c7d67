/* How the script calls the module: with a request in JSON, for a reply in JSON. */
#pragma once

#include "text/json_read.h"
#include "text/json_write.h"
#include "web/imports.h"

struct call {
    struct json request;      /* an object. An error in it ends the call with an exception. */
    struct json_writer reply; /* an object that has been begun */
    struct arena arena;
};

/* Room for a request, which the call then frees. */
EXPORT(allocate) char *web_allocate(size_t bytes);

/* Where the module's stack is kept while it waits, laid out as wasm-opt's Asyncify wants it. */
EXPORT(suspension) void *web_suspension(void);

/* Does what the request's `operation` names. The reply lasts until the next call. */
EXPORT(call) const char *web_call(char *request);

/* Drops the results that are too old to rely on. It must come before each ask or reset. */
void call_expire(struct call *call);

/* bindings/web/types.d.ts describes what these take and give. */
void call_ask(struct call *call);
void call_reset(struct call *call);
void call_payload(struct call *call);
void call_sign_report(struct call *call);
void call_sign_retraction(struct call *call);
