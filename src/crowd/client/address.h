/* Checks a repository's URL, and gives it one standard spelling. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct address {
    const char *url; /* in one spelling, with no slash at its end */
    bool is_loopback;
};

/*
 * Accepts https, and accepts http only for loopback, which it recognises without DNS. Fails with
 * ERROR_INPUT, or as libcurl_load() does. The error never quotes the text, which may hold a
 * password.
 */
MUST_CHECK bool address_parse(const char *text, struct address *address, struct arena *arena,
                              struct error *error);
