#include "daemon.h"

#include "base/alloc.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 64 };

struct MHD_Daemon {
    void *context;
    MHD_AccessHandlerCallback on_request;
    MHD_NotifyConnectionCallback on_connection;
    MHD_RequestCompletedCallback on_completed;
    void *(*on_target)(void *context, const char *target, struct MHD_Connection *connection);
};

struct field {
    enum MHD_ValueKind kind;
    const char *name, *value;
    size_t name_length, length;
};

struct MHD_Connection {
    struct arena *arena;
    struct field fields[MOST_FIELDS];
    size_t field_count;
    void *state;
    struct reply_seen reply;
};

struct MHD_Response {
    char *text;
    size_t length;
    char type[80];
};

static struct MHD_Daemon the_daemon;

struct MHD_Daemon *MHD_start_daemon(unsigned flags, uint16_t port, MHD_AcceptPolicyCallback apc,
                                    void *apc_cls, MHD_AccessHandlerCallback dh, void *dh_cls, ...)
{
    (void)flags, (void)port, (void)apc, (void)apc_cls;
    the_daemon = (struct MHD_Daemon){.context = dh_cls, .on_request = dh};
    va_list options;
    va_start(options, dh_cls);
    for (int option; (option = va_arg(options, int)) != MHD_OPTION_END; va_arg(options, void *))
        if (option == MHD_OPTION_NOTIFY_CONNECTION)
            the_daemon.on_connection = va_arg(options, MHD_NotifyConnectionCallback);
        else if (option == MHD_OPTION_NOTIFY_COMPLETED)
            the_daemon.on_completed = va_arg(options, MHD_RequestCompletedCallback);
        else if (option == MHD_OPTION_URI_LOG_CALLBACK)
            the_daemon.on_target = va_arg(options, __typeof__(the_daemon.on_target));
        else
            EXPECT(option == MHD_OPTION_ARRAY, "an option that the stand-in does not know");
    va_end(options);
    return &the_daemon;
}

MHD_socket MHD_quiesce_daemon(struct MHD_Daemon *daemon)
{
    (void)daemon;
    return MHD_INVALID_SOCKET;
}

void MHD_stop_daemon(struct MHD_Daemon *daemon)
{
    *daemon = (struct MHD_Daemon){0};
}

const union MHD_ConnectionInfo *MHD_get_connection_info(struct MHD_Connection *connection,
                                                        enum MHD_ConnectionInfoType info_type, ...)
{
    static struct sockaddr_in peer = {.sin_family = AF_INET};
    static union MHD_ConnectionInfo info;
    peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (info_type == MHD_CONNECTION_INFO_CLIENT_ADDRESS)
        info.client_addr = (struct sockaddr *)&peer;
    else if (info_type == MHD_CONNECTION_INFO_SOCKET_CONTEXT)
        info.socket_context = connection->state;
    else
        info.connect_fd = MHD_INVALID_SOCKET;
    return &info;
}

#define FOR_EACH_FIELD(field, connection, wanted)                                                  \
    for (const struct field *(field) = (connection)->fields;                                       \
         (field) < (connection)->fields + (connection)->field_count; (field)++)                    \
        if ((field)->kind == (wanted))

const char *MHD_lookup_connection_value(struct MHD_Connection *connection, enum MHD_ValueKind kind,
                                        const char *key)
{
    FOR_EACH_FIELD(field, connection, kind)
    {
        if (field->name_length == strlen(key) && strcasecmp(field->name, key) == 0)
            return field->value;
    }
    return NULL;
}

int MHD_get_connection_values(struct MHD_Connection *connection, enum MHD_ValueKind kind,
                              MHD_KeyValueIterator iterator, void *iterator_cls)
{
    FOR_EACH_FIELD(field, connection, kind)
    {
        if (!iterator(iterator_cls, kind, field->name, field->value))
            break;
    }
    return 0;
}

int MHD_get_connection_values_n(struct MHD_Connection *connection, enum MHD_ValueKind kind,
                                MHD_KeyValueIteratorN iterator, void *iterator_cls)
{
    FOR_EACH_FIELD(field, connection, kind)
    {
        if (!iterator(iterator_cls, kind, field->name, field->name_length, field->value,
                      field->length))
            break;
    }
    return 0;
}

/* Decoding is the library's work, so here the password stands in a header of its own. */
char *MHD_basic_auth_get_username_password(struct MHD_Connection *connection, char **password)
{
    const char *given = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Password");
    *password = given ? strdup(given) : NULL;
    return given ? strdup("user") : NULL;
}

struct MHD_Response *MHD_create_response_from_buffer(size_t size, void *buffer,
                                                     enum MHD_ResponseMemoryMode mode)
{
    EXPECT(mode == MHD_RESPMEM_MUST_FREE, "a mode that the stand-in does not know");
    struct MHD_Response *response = alloc_zeroed(1, sizeof *response);
    *response = (struct MHD_Response){.text = buffer, .length = size};
    return response;
}

struct MHD_Response *MHD_create_response_from_callback(uint64_t size, size_t block_size,
                                                       MHD_ContentReaderCallback crc, void *crc_cls,
                                                       MHD_ContentReaderFreeCallback crfc)
{
    char *block = alloc_resize(NULL, block_size, 1);
    EXPECT(!size || crc(crc_cls, 0, block, block_size) > 0, "a download that cannot be read");
    free(block);
    crfc(crc_cls);
    return alloc_zeroed(1, sizeof(struct MHD_Response));
}

enum MHD_Result MHD_add_response_header(struct MHD_Response *response, const char *header,
                                        const char *content)
{
    EXPECT(*content && !strpbrk(content, "\r\n"), header);
    if (strcmp(header, "Content-Type") == 0)
        snprintf(response->type, sizeof response->type, "%s", content);
    return MHD_YES;
}

enum MHD_Result MHD_queue_response(struct MHD_Connection *connection, unsigned status_code,
                                   struct MHD_Response *response)
{
    EXPECT(response && !connection->reply.status, "a request has one reply");
    const struct piece body = {response->text, response->length};
    connection->reply =
        (struct reply_seen){status_code, arena_string(connection->arena, response->type),
                            body.text ? piece_string(body, connection->arena) : NULL, body.length};
    return MHD_YES;
}

void MHD_destroy_response(struct MHD_Response *response)
{
    free(response->text);
    free(response);
}

static const char *decode(struct piece piece, size_t *length, struct arena *arena)
{
    char *text = piece_string(piece, arena);
    for (char *plus = text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    *length = MHD_http_unescape(text);
    return text;
}

static void add_fields(struct MHD_Connection *connection, struct piece query, struct piece headers)
{
    struct arena *arena = connection->arena;
    while (query.length && connection->field_count < MOST_FIELDS) {
        struct field *field = &connection->fields[connection->field_count++];
        struct piece value = piece_take(&query, '&');
        const bool has_value = memchr(value.text, '=', value.length);
        field->kind = MHD_GET_ARGUMENT_KIND;
        field->name = decode(piece_take(&value, '='), &field->name_length, arena);
        field->value = has_value ? decode(value, &field->length, arena) : NULL;
    }
    while (headers.length && connection->field_count < MOST_FIELDS) {
        struct piece line = piece_take(&headers, '\n');
        const char *name = piece_string(piece_take(&line, ':'), arena);
        const char *value = piece_string(line, arena);
        value += strspn(value, " \t");
        connection->fields[connection->field_count++] =
            (struct field){MHD_HEADER_KIND, name, value, strlen(name), strlen(value)};
    }
}

struct reply_seen daemon_serve(const char *method, const char *target, struct piece headers,
                               struct piece body, struct arena *arena)
{
    struct MHD_Connection connection = {.arena = arena};
    struct piece query = {target, strlen(target)};
    char *path = piece_string(piece_take(&query, '?'), arena);
    MHD_http_unescape(path);
    add_fields(&connection, query, headers);

    void *const context = the_daemon.context, *request = NULL;
    the_daemon.on_connection(context, &connection, &connection.state,
                             MHD_CONNECTION_NOTIFY_STARTED);
    if (the_daemon.on_target)
        request = the_daemon.on_target(context, target, &connection);
    /* The headers, the body in pieces of rising size, and the end. */
    for (size_t most = 0;; most = 4 * most + 1) {
        const size_t size = MINIMUM(most, body.length);
        if (!the_daemon.on_request(context, &connection, path, method, MHD_HTTP_VERSION_1_1,
                                   body.text, &(size_t){size}, &request) ||
            connection.reply.status)
            break;
        EXPECT(size || !most, "a request has one reply");
        body = (struct piece){body.text + size, body.length - size};
    }
    the_daemon.on_completed(context, &connection, &request, MHD_REQUEST_TERMINATED_COMPLETED_OK);
    the_daemon.on_connection(context, &connection, &connection.state, MHD_CONNECTION_NOTIFY_CLOSED);
    return connection.reply;
}
