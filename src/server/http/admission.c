#include "server/http/admission.h"

#include "terminal/terminal.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

/* It takes at least this many networks to occupy every connection. */
enum { NETWORKS_TO_FILL = 4 };

uint64_t admission_network(const struct admission *admission, struct address address)
{
    const struct address network = address_network(address);
    return secrets_hash(&admission->settings->secrets, network.bytes, sizeof network.bytes);
}

bool admission_has_seat(const struct admission *admission, uint64_t network)
{
    return !seat_quota_is_full(&admission->seats, network,
                               admission->settings->connections / NETWORKS_TO_FILL);
}

const struct route *admission_route(const struct admission *admission, struct exchange *exchange,
                                    const char *path)
{
    const struct route *route = admission->settings->routes;
    for (; route->path; route++) {
        const size_t length = strlen(route->path);
        if (strncmp(route->path, path, length) == 0 &&
            (!path[length] || (length > 1 && route->path[length - 1] == '/'))) {
            exchange->tail = path + length;
            return route;
        }
    }
    exchange->tail = path;
    return route;
}

uint64_t admission_declared_length(const struct exchange *exchange)
{
    const char *length = exchange_header(exchange, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

void admission_refuse_size(struct exchange *exchange, const struct route *route)
{
    exchange_fail(exchange, 413, "too_large", "the body is over the limit of %zu bytes",
                  route->max_body);
}

static void refuse_rate(struct exchange *exchange, const char *what, unsigned wait_s)
{
    exchange_fail(exchange, MHD_HTTP_TOO_MANY_REQUESTS, "rate_limited",
                  "your network is over this repository's %s; try again in %u s", what, wait_s);
    exchange_add_header(exchange, "Retry-After", arena_format(&exchange->arena, "%u", wait_s));
}

/* A browser cannot send a bearer token, so it gives one as the password. */
static bool has_token(const struct exchange *exchange, const struct tokens *tokens)
{
    static const char scheme[] = "Bearer ";
    const char *header = exchange_header(exchange, "Authorization");
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0)
        return tokens_include(tokens,
                              header + strlen(scheme) + strspn(header + strlen(scheme), " "));
    char *password = NULL,
         *user = MHD_basic_auth_get_username_password(exchange->connection, &password);
    const bool ok = password && tokens_include(tokens, password);
    MHD_free(user);
    MHD_free(password);
    return ok;
}

static void check_request(struct admission *admission, struct exchange *exchange,
                          const struct route *route, const char *method)
{
    const struct http_settings *settings = admission->settings;
    const bool writes = route->max_body, is_free = route->path && !route->cost;
    const unsigned cost =
        MAXIMUM(route->cost, 1) + (route->surcharge ? route->surcharge(exchange) : 0);
    const unsigned wait_s =
        is_free
            ? 0
            : rate_quota_charge(writes ? &admission->writes : &admission->reads, exchange->network,
                                writes ? settings->writes_per_minute : settings->reads_per_minute,
                                cost, uv_hrtime());
    if (wait_s) {
        refuse_rate(exchange, writes ? "--write-rate" : "--read-rate", wait_s);
    } else if (!is_free && settings->tokens.count && !has_token(exchange, &settings->tokens)) {
        exchange_fail(exchange, MHD_HTTP_UNAUTHORIZED, "unauthorized",
                      "this repository is private; ask its operator for a token");
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer realm=\"gputraits\"");
        exchange_add_header(exchange, "WWW-Authenticate", "Basic realm=\"gputraits\"");
    } else if (!route->path) {
        route->handle(exchange);
    } else if (writes ? strcmp(method, "POST") != 0
                      : strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        const char *allowed = writes ? "POST" : "GET, HEAD";
        exchange_fail(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_method", "this path takes %s",
                      allowed);
        exchange_add_header(exchange, "Allow", allowed);
    } else if (admission_declared_length(exchange) > route->max_body) {
        admission_refuse_size(exchange, route);
    }
}

bool admission_judge(struct admission *admission, struct exchange *exchange, struct address peer,
                     const struct route *route, const char *method)
{
    const struct proxies *proxies = &admission->settings->proxies;
    const char *forwarded_for = exchange_header_list(exchange, "X-Forwarded-For");
    const bool proxied = proxies_include(proxies, peer);
    if (*forwarded_for && !proxied && !atomic_exchange(&admission->warned_of_proxy, true))
        terminal_message("ignoring X-Forwarded-For from an address that --trusted-proxy does not "
                         "name; all clients behind it count as one");
    exchange->network = admission_network(admission, proxies_client(proxies, peer, forwarded_for));
    if (proxied && !admission_has_seat(admission, exchange->network)) {
        refuse_rate(exchange, "share of --connections", 1);
        return false;
    }
    if (proxied)
        seat_quota_take(&admission->seats, exchange->network);
    check_request(admission, exchange, route, method);
    return proxied;
}
