#include "server/http/http.h"

#include "base/alloc.h"
#include "server/http/admission.h"
#include "server/http/metrics.h"
#include "server/http/visitors.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum {
    HEADER_BYTES = 32 << 10, /* libmicrohttpd's memory for a connection */
    STACK_BYTES = 1 << 20,
    SLOWEST_BYTES_PER_SECOND = 32 << 10,
    /* A refused body is read this far, since closing on it would reset the connection, and the
     * client might never see why. */
    MOST_DISCARDED_BYTES = 1 << 20,
    DRAIN_PAUSE_MS = 10,
};

struct http {
    struct admission admission;
    struct visitors visitors;
    struct MHD_Daemon *daemon;
    atomic_bool draining;
    size_t route_count; /* including the last, which takes all unknown paths */
    struct route_metrics metrics[];
};

struct link {
    struct visitor visitor;
    struct address peer;
    /* The request in progress: */
    struct exchange exchange;
    const struct route *route;
    bool path_is_cut, has_seat;
    uint64_t received, capacity, began_ns;
};

static void allow(const struct http *http, struct link *link, uint64_t bytes)
{
    const uint64_t seconds = http->admission.settings->timeout_s + bytes / SLOWEST_BYTES_PER_SECOND;
    link->visitor.deadline_ns = uv_hrtime() + seconds * 1000000000;
}

/*
 * A proxy's connections carry many networks, so there each request takes a seat, not each
 * connection.
 */
static bool is_direct(const struct http *http, struct address peer)
{
    return !proxies_include(&http->admission.settings->proxies, peer);
}

static enum MHD_Result on_accept(void *context, const struct sockaddr *socket, socklen_t length)
{
    (void)length;
    const struct http *http = context;
    const struct address peer = address_of_socket(socket);
    const uint64_t network = admission_network(&http->admission, peer);
    return !is_direct(http, peer) || admission_has_seat(&http->admission, network) ? MHD_YES
                                                                                   : MHD_NO;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode code)
{
    struct http *http = context;
    const bool opened = code == MHD_CONNECTION_NOTIFY_STARTED;
    struct link *link = *state = opened ? alloc_zeroed(1, sizeof *link) : *state;
    if (opened) {
        link->peer = address_of_socket(
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
        link->visitor.socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        allow(http, link, 0);
    }
    (opened ? visitors_add : visitors_remove)(&http->visitors, &link->visitor);
    if (is_direct(http, link->peer))
        (opened ? seat_quota_take : seat_quota_leave)(
            &http->admission.seats, admission_network(&http->admission, link->peer));
    if (!opened)
        free(link);
}

static struct link *link_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* on_request() gets the path decoded and without its length, so a zero byte would end it early. */
static void *on_target(void *context, const char *target, struct MHD_Connection *connection)
{
    (void)context;
    link_of(connection)->path_is_cut = target && memmem(target, strcspn(target, "?"), "%00", 3);
    return NULL;
}

static enum MHD_Result send_reply(struct http *http, struct link *link)
{
    struct exchange *exchange = &link->exchange;
    if (http->draining)
        exchange_add_header(exchange, "Connection", "close");
    metrics_count(&http->metrics[link->route - http->admission.settings->routes], exchange->status,
                  uv_hrtime() - link->began_ns);
    allow(http, link, exchange->response_length);
    return MHD_queue_response(exchange->connection, exchange->status, exchange->response);
}

static enum MHD_Result begin_request(struct http *http, struct link *link,
                                     struct MHD_Connection *connection, const char *path,
                                     const char *method)
{
    struct exchange *exchange = &link->exchange;
    *exchange = (struct exchange){.connection = connection,
                                  .service = http->admission.settings->service,
                                  .refusal_page = http->admission.settings->refusal_page,
                                  .path = path};
    link->visitor.busy = true;
    link->began_ns = uv_hrtime();
    link->received = link->capacity = 0;
    link->route = admission_route(&http->admission, exchange, link->path_is_cut ? "" : path);
    link->has_seat = admission_judge(&http->admission, exchange, link->peer, link->route, method);
    allow(http, link, 0);
    if (exchange->status && (admission_declared_length(exchange) > MOST_DISCARDED_BYTES ||
                             exchange_header(exchange, "Expect")))
        return send_reply(http, link);
    return MHD_YES;
}

static enum MHD_Result receive(struct link *link, const char *bytes, size_t *count)
{
    struct exchange *exchange = &link->exchange;
    link->received += *count;
    if (!exchange->status && link->received > link->route->max_body)
        admission_refuse_size(exchange, link->route);
    if (!exchange->status) {
        /* Doubling, since a chunk may be a single byte. */
        if (link->received > link->capacity) {
            link->capacity = MINIMUM(2 * link->received, link->route->max_body);
            exchange->body = alloc_resize(exchange->body, link->capacity, 1);
        }
        memcpy(exchange->body + exchange->length, bytes, *count);
        exchange->length += *count;
    }
    *count = 0;
    return link->received > MOST_DISCARDED_BYTES ? MHD_NO : MHD_YES;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *count, void **state)
{
    (void)version;
    struct link *link = *state;
    if (!link) {
        *state = link_of(connection);
        return begin_request(context, *state, connection, path, method);
    }
    if (*count)
        return receive(link, bytes, count);
    link->visitor.deadline_ns = UINT64_MAX; /* no deadline while the handler works */
    if (!link->exchange.status)
        link->route->handle(&link->exchange);
    return send_reply(context, link);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code)
{
    (void)connection, (void)code;
    struct http *http = context;
    struct link *link = *state;
    if (!link)
        return;
    struct exchange *exchange = &link->exchange;
    if (link->has_seat)
        seat_quota_leave(&http->admission.seats, exchange->network);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    free(exchange->body);
    arena_finish(&exchange->arena);
    allow(http, link, 0);
    link->visitor.busy = false;
    *state = NULL;
}

bool http_start(struct http **started, int listener, const struct http_settings *settings,
                struct error *error)
{
    size_t count = 1;
    while (settings->routes[count - 1].path)
        count++;
    struct http *http = *started = alloc_zeroed(1, sizeof *http + count * sizeof *http->metrics);
    http->admission.settings = settings;
    http->route_count = count;
    for (size_t i = 0; i < count; i++)
        http->metrics[i].path = i < count - 1 ? settings->routes[i].path : "other";
    pthread_mutex_init(&http->visitors.lock, NULL);
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, settings->connections, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_BYTES, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, on_accept,
        http, on_request, http, MHD_OPTION_URI_LOG_CALLBACK, on_target, NULL, MHD_OPTION_ARRAY,
        options, MHD_OPTION_NOTIFY_CONNECTION, on_connection, http, MHD_OPTION_NOTIFY_COMPLETED,
        on_completed, http, MHD_OPTION_END);
    if (http->daemon)
        return true;
    free(http);
    return FAIL(error, ERROR_STORAGE, "cannot start the HTTP server; check the limit on threads");
}

void http_sweep(struct http *http)
{
    visitors_sweep(&http->visitors, uv_hrtime());
}

void http_drain(struct http *http)
{
    http->draining = true;
    const int listener = MHD_quiesce_daemon(http->daemon);
    /* Refuses newcomers at once, though the socket must stay open until the daemon stops. */
    shutdown(listener, SHUT_RDWR);
    const uint64_t end_ns =
        uv_hrtime() + http->admission.settings->timeout_s * UINT64_C(1000000000);
    do
        uv_sleep(DRAIN_PAUSE_MS);
    while (visitors_sweep(&http->visitors, uv_hrtime()) && uv_hrtime() < end_ns);
    MHD_stop_daemon(http->daemon);
    close(listener);
    free(http);
}

void http_write_metrics(struct http *http, FILE *stream)
{
    metrics_write_routes(stream, http->metrics, http->route_count);
    metrics_write(stream, "gputraits_connections", "Open connections.", http->visitors.count);
    metrics_write(stream, "gputraits_connections_timed_out_total",
                  "Connections cut off for being slow or idle.", http->visitors.cut_off);
}
