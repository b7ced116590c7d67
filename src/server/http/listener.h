/* Opens the server's listening socket. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A socket that listens at "HOST:PORT", "[IPV6]:PORT", or on loopback at "PORT"; or -1. Port 0 is
 * any free one, which `url` names. */
MUST_CHECK int listener_open(const char *where, const char **url, struct arena *arena,
                             struct error *error);
