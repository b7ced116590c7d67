#include "server/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct addrinfo *resolve(const char *where, struct arena *arena, struct error *error)
{
    const char *colon = strrchr(where, ':'), *port = colon ? colon + 1 : where;
    const int bracket = *where == '[' && colon && colon[-1] == ']';
    const char *host = colon && colon != where ? arena_prefix(arena, where + bracket,
                                                              (size_t)(colon - where - 2 * bracket))
                                               : "127.0.0.1";
    struct addrinfo *found = NULL;
    if (!*port || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > UINT16_MAX ||
        (!bracket && strchr(host, ':')) ||
        getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        error_set(error, ERROR_INPUT,
                  "--listen takes an address of this machine and a port, as 127.0.0.1:8470 or "
                  "[::1]:8470, not '%s'",
                  where);
    return found;
}

static const char *url_of(int listener, struct arena *arena)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&bound, &length);
    getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return arena_format(arena, bound.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s",
                        host, port);
}

int listener_open(const char *where, const char **url, struct arena *arena, struct error *error)
{
    struct addrinfo *address = resolve(where, arena, error);
    if (!address)
        return -1;
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
        *url = url_of(listener, arena);
    } else {
        error_set(error, ERROR_STORAGE, "cannot listen on %s: %s; choose another with --listen",
                  where, strerror(errno));
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(address);
    return listener;
}
