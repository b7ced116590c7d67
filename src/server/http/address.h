/* Where a request comes from. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

enum { ADDRESS_BYTES = 16, PROXIES_MAX = 32 };

/* IPv6, with IPv4 mapped into it. */
struct address {
    uint8_t bytes[ADDRESS_BYTES];
};

struct address address_of_socket(const struct sockaddr *socket);

/* Reads "ADDRESS", "IPV4:PORT" or "[IPV6]:PORT", between any blanks. */
bool address_from_text(const char *text, size_t length, struct address *address);

/*
 * The address's network: its /24 or its /48, which is about as much as one person can easily get.
 */
struct address address_network(struct address address);

struct proxies {
    struct {
        struct address base;
        unsigned bits;
    } ranges[PROXIES_MAX];
    size_t count;
};

/* Reads "ADDRESS[/BITS],...", or fails with ERROR_INPUT. */
MUST_CHECK bool proxies_parse(const char *text, struct proxies *proxies, struct error *error);

bool proxies_include(const struct proxies *proxies, struct address address);

/*
 * Finds the client's address. It reads X-Forwarded-For from right to left, and stops at the first
 * address that is not a trusted proxy. Anything further left may be forged by the client.
 */
struct address proxies_client(const struct proxies *proxies, struct address peer,
                              const char *forwarded_for);
