#include "web/call.h"

#include "base/alloc.h"

#include <string.h>

enum { SUSPENSION_BYTES = 256 << 10 };

char *web_allocate(size_t bytes)
{
    return alloc_zeroed(bytes + 1, 1);
}

void *web_suspension(void)
{
    static char stack[SUSPENSION_BYTES];
    static struct {
        char *next, *end;
    } suspension = {stack, stack + sizeof stack};
    return &suspension;
}

const char *web_call(char *request)
{
    static const char *const names[] = {"expire",  "ask",        "reset",
                                        "payload", "signReport", "signRetraction"};
    static void (*const operations[])(struct call *) = {
        call_expire, call_ask, call_reset, call_payload, call_sign_report, call_sign_retraction};
    static struct call call;
    json_writer_finish(&call.reply);
    struct error error;
    const cJSON *document = json_parse_in(&call.arena, request, strlen(request), &error);
    alloc_free(request);
    if (document) {
        call.request = json_root(document, JSON_OBJECT, &error);
        const int chosen = json_choice(&call.request, "operation", names, ARRAY_LENGTH(names), 0);
        json_begin_object(&call.reply, NULL);
        if (json_ok(&call.request))
            operations[chosen](&call);
        json_end_object(&call.reply);
    }
    arena_finish(&call.arena);
    if (error.code) {
        json_writer_finish(&call.reply);
        json_begin_object(&call.reply, NULL);
        json_write_string(&call.reply, "error", error.message);
        json_end_object(&call.reply);
    }
    return call.reply.text;
}
