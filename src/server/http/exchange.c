#include "server/http/exchange.h"

#include "crowd/protocol/api.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *exchange_parameter(const struct exchange *exchange, const char *name)
{
    const char *value =
        MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
    return value && *value ? value : NULL;
}

const char *exchange_header(const struct exchange *exchange, const char *name)
{
    const char *value = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
    return value && *value ? value : NULL;
}

struct header_list {
    const char *name;
    char *text; /* null while it is being measured */
    size_t length;
};

static enum MHD_Result join_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    struct header_list *list = context;
    if (value && strcasecmp(name, list->name) == 0) {
        if (list->text)
            stpcpy(stpcpy(list->text + list->length, ","), value);
        list->length += 1 + strlen(value);
    }
    return MHD_YES;
}

const char *exchange_header_list(struct exchange *exchange, const char *name)
{
    struct header_list list = {.name = name};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, join_header, &list);
    if (!list.length)
        return "";
    list = (struct header_list){name, arena_alloc(&exchange->arena, list.length + 1, 1), 0};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, join_header, &list);
    return list.text + 1;
}

struct expectation {
    struct exchange *exchange;
    const char *const *names;
    uint32_t seen;
};

static enum MHD_Result check_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                       size_t name_length, const char *value, size_t length)
{
    (void)kind;
    struct expectation *expectation = context;
    size_t index = 0;
    while (expectation->names[index] && strcmp(expectation->names[index], name) != 0)
        index++;
    const char *problem = NULL;
    if (strlen(name) != name_length || (value && strlen(value) != length))
        problem = "holds a zero byte";
    else if (!expectation->names[index])
        problem = "is not known here; /v1/openapi.json lists them";
    else if (expectation->seen >> index & 1)
        problem = "is given twice";
    expectation->seen |= UINT32_C(1) << index;
    if (!problem || (!name_length && !length))
        return MHD_YES;
    exchange_fail(expectation->exchange, MHD_HTTP_BAD_REQUEST, "invalid",
                  "the parameter '%.80s' %s", name, problem);
    return MHD_NO;
}

bool exchange_expect(struct exchange *exchange, const char *const *names)
{
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, check_parameter,
                                &(struct expectation){.exchange = exchange, .names = names});
    return !exchange->status;
}

void exchange_add_header(struct exchange *exchange, const char *name, const char *value)
{
    if (exchange->response)
        MHD_add_response_header(exchange->response, name, value);
}

/* libmicrohttpd leaves out the body of a 304. A proxy may have made the tag weak. */
void exchange_tag(struct exchange *exchange, const char *etag)
{
    const char *held = exchange_header_list(exchange, "If-None-Match");
    if (strstr(held, etag) || strcmp(held, "*") == 0)
        exchange->status = MHD_HTTP_NOT_MODIFIED;
    exchange_add_header(exchange, "ETag", etag);
}

static void set_reply(struct exchange *exchange, unsigned status, const char *type,
                      struct MHD_Response *response, uint64_t length)
{
    exchange->status = status;
    exchange->response = response;
    exchange->response_length = length;
    exchange_add_header(exchange, "Content-Type", type);
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    /* A yes that a proxy kept could outlive its refutation. */
    exchange_add_header(exchange, "Cache-Control", "no-cache");
}

void exchange_reply(struct exchange *exchange, unsigned status, const char *type, char *text,
                    size_t length)
{
    set_reply(exchange, status, type,
              MHD_create_response_from_buffer(length, text, MHD_RESPMEM_MUST_FREE), length);
}

void exchange_reply_json(struct exchange *exchange, unsigned status, struct json_writer *writer)
{
    /* The terminator's place takes the newline. */
    writer->text[writer->length] = '\n';
    exchange_reply(exchange, status, "application/json", writer->text, writer->length + 1);
    *writer = (struct json_writer){0};
}

void exchange_reply_from(struct exchange *exchange, const char *type,
                         const struct exchange_source *source)
{
    enum { BLOCK_BYTES = 64 << 10 };
    _Static_assert(EXCHANGE_SOURCE_FAILED == MHD_CONTENT_READER_END_WITH_ERROR, "passed on as is");
    struct MHD_Response *response = MHD_create_response_from_callback(
        source->length, BLOCK_BYTES, source->read, source->context, source->release);
    if (!response)
        source->release(source->context);
    set_reply(exchange, MHD_HTTP_OK, type, response, source->length);
}

void exchange_fail(struct exchange *exchange, unsigned status, const char *code, const char *format,
                   ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (exchange->refusal_page && strstr(exchange_header_list(exchange, "Accept"), "text/html")) {
        exchange->refusal_page(exchange, status, message);
        return;
    }
    struct json_writer writer = {0};
    api_write_error(&writer, code, message);
    exchange_reply_json(exchange, status, &writer);
}

void exchange_unavailable(struct exchange *exchange)
{
    exchange_fail(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "unavailable",
                  "the repository cannot do this now; its log says why");
    exchange_add_header(exchange, "Retry-After", "1");
}
