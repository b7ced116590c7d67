#include "server/http/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAPPED_BYTES = 12, IPV4_BYTES = 4, IPV4_NETWORK_BITS = 24, IPV6_NETWORK_BITS = 48 };

static const struct address mapped = {{[10] = 0xff, [11] = 0xff}};

static struct address from_ipv4(const void *bytes)
{
    struct address address = mapped;
    memcpy(address.bytes + MAPPED_BYTES, bytes, IPV4_BYTES);
    return address;
}

struct address address_of_socket(const struct sockaddr *socket)
{
    if (socket->sa_family == AF_INET)
        return from_ipv4(&((const struct sockaddr_in *)socket)->sin_addr);
    struct address address;
    memcpy(address.bytes, &((const struct sockaddr_in6 *)socket)->sin6_addr, ADDRESS_BYTES);
    return address;
}

bool address_from_text(const char *text, size_t length, struct address *address)
{
    char copy[80];
    if (length >= sizeof copy)
        return false;
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    char *host = copy + strspn(copy, " \t");
    char *rest = host + strcspn(host, " \t");
    if (rest[strspn(rest, " \t")])
        return false;
    *rest = '\0';
    if (*host == '[')
        host++, host[strcspn(host, "]")] = '\0';
    if (inet_pton(AF_INET6, host, address->bytes) == 1)
        return true;
    host[strcspn(host, ":")] = '\0';
    struct in_addr ipv4;
    if (inet_pton(AF_INET, host, &ipv4) != 1)
        return false;
    *address = from_ipv4(&ipv4);
    return true;
}

static struct address keep_bits(struct address address, unsigned bits)
{
    for (unsigned i = bits / 8; i < ADDRESS_BYTES; i++)
        address.bytes[i] &= (uint8_t)(i == bits / 8 ? 0xff00 >> bits % 8 : 0);
    return address;
}

struct address address_network(struct address address)
{
    static const uint8_t six_to_four[] = {0x20, 0x02},
                         translated[MAPPED_BYTES] = {0, 0x64, 0xff, 0x9b};
    /* 6to4 gives each IPv4 address a /48, and NAT64 puts all of them in one. */
    if (memcmp(address.bytes, six_to_four, sizeof six_to_four) == 0)
        address = from_ipv4(address.bytes + sizeof six_to_four);
    else if (memcmp(address.bytes, translated, sizeof translated) == 0)
        address = from_ipv4(address.bytes + MAPPED_BYTES);
    const bool is_ipv4 = memcmp(address.bytes, mapped.bytes, MAPPED_BYTES) == 0;
    return keep_bits(address, is_ipv4 ? 8 * MAPPED_BYTES + IPV4_NETWORK_BITS : IPV6_NETWORK_BITS);
}

static bool add_range(struct proxies *proxies, const char *text, size_t length)
{
    const size_t host_length = strcspn(text, "/,");
    struct address base;
    if (proxies->count == PROXIES_MAX || !address_from_text(text, host_length, &base))
        return false;
    unsigned long bits = 8 * ADDRESS_BYTES;
    if (host_length < length) {
        char *end;
        bits = strtoul(text + host_length + 1, &end, 10);
        /* A range of /0 would trust everyone, so any client could choose its own network. */
        if (end != text + length || !bits || bits > 8 * ADDRESS_BYTES)
            return false;
        bits += memchr(text, ':', host_length) ? 0 : 8 * MAPPED_BYTES;
    }
    if (bits > 8 * ADDRESS_BYTES)
        return false;
    proxies->ranges[proxies->count].base = keep_bits(base, (unsigned)bits);
    proxies->ranges[proxies->count++].bits = (unsigned)bits;
    return true;
}

bool proxies_parse(const char *text, struct proxies *proxies, struct error *error)
{
    do {
        const size_t length = strcspn(text, ",");
        if (!add_range(proxies, text, length))
            return FAIL(
                error, ERROR_INPUT,
                "expected up to %d addresses or ranges, as 127.0.0.1,10.1.0.0/16, not '%.*s'",
                PROXIES_MAX, (int)length, text);
        text += length;
    } while (*text++);
    return true;
}

bool proxies_include(const struct proxies *proxies, struct address address)
{
    for (size_t i = 0; i < proxies->count; i++) {
        const struct address kept = keep_bits(address, proxies->ranges[i].bits);
        if (memcmp(kept.bytes, proxies->ranges[i].base.bytes, ADDRESS_BYTES) == 0)
            return true;
    }
    return false;
}

struct address proxies_client(const struct proxies *proxies, struct address peer,
                              const char *forwarded_for)
{
    for (size_t end = strlen(forwarded_for); end && proxies_include(proxies, peer);) {
        size_t start = end;
        while (start && forwarded_for[start - 1] != ',')
            start--;
        struct address next;
        if (!address_from_text(forwarded_for + start, end - start, &next))
            break;
        peer = next;
        end = start ? start - 1 : 0;
    }
    return peer;
}
