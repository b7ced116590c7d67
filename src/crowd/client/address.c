#include "crowd/client/address.h"

#include "crowd/client/libcurl.h"

#include <ctype.h>
#include <string.h>
#include <uv.h>

/* Null where the URL has no such part. */
static char *part_of(CURLU *url, CURLUPart which, struct arena *arena)
{
    char *part = NULL;
    libcurl.url_get(url, which, &part, CURLU_NO_DEFAULT_PORT);
    char *copy = arena_string(arena, part);
    libcurl.free(part);
    return copy;
}

/* Only these fixed forms count. What any other name resolves to could change. */
static bool is_loopback(const char *host)
{
    unsigned char address[4];
    return strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           (uv_inet_pton(AF_INET, host, address) == 0 && address[0] == 127);
}

static bool read_url(CURLU *url, struct address *address, struct arena *arena, struct error *error)
{
    const char *scheme = part_of(url, CURLUPART_SCHEME, arena);
    char *host = part_of(url, CURLUPART_HOST, arena);
    if (!scheme || !host || (strcmp(scheme, "https") != 0 && strcmp(scheme, "http") != 0))
        return FAIL(error, ERROR_INPUT,
                    "expected a URL such as https://HOST[:PORT][/PATH], or on this machine "
                    "http://127.0.0.1:PORT");
    if (part_of(url, CURLUPART_USER, arena) || part_of(url, CURLUPART_PASSWORD, arena))
        return FAIL(error, ERROR_INPUT,
                    "the URL holds a user or a password; put a token in GPUTRAITS_TOKEN instead");
    if (part_of(url, CURLUPART_QUERY, arena) || part_of(url, CURLUPART_FRAGMENT, arena))
        return FAIL(error, ERROR_INPUT, "a repository's URL has no ? or # part");
    for (char *letter = host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    address->is_loopback = is_loopback(host);
    if (!address->is_loopback && strcmp(scheme, "http") == 0)
        return FAIL(error, ERROR_INPUT,
                    "plain HTTP is for loopback only (localhost, 127.0.0.1 or [::1]); use https");

    const char *port = part_of(url, CURLUPART_PORT, arena);
    char *whole = arena_format(arena, "%s://%s%s%s%s", scheme, host, port ? ":" : "",
                               port ? port : "", part_of(url, CURLUPART_PATH, arena));
    for (char *last = whole + strlen(whole) - 1; *last == '/'; last--)
        *last = '\0';
    address->url = whole;
    return true;
}

bool address_parse(const char *text, struct address *address, struct arena *arena,
                   struct error *error)
{
    if (!libcurl_load(error))
        return false;
    /* This uses libcurl's own parser, so the host that is checked is the host that is contacted. */
    CURLU *url = libcurl.url();
    if (libcurl.url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK)
        libcurl.url_set(url, CURLUPART_URL, NULL, 0);
    const bool ok = read_url(url, address, arena, error);
    libcurl.url_cleanup(url);
    return ok;
}
