/* The routes to adapters that --runtime and --api choose. */
#pragma once

#include "cli/command.h"
#include "run/supervisor.h"

/* With neither option, a baseline that went through wgpu gives the routes. Otherwise they are
 * direct Vulkan, and the system's own API through wgpu. Fails with ERROR_INPUT. */
MUST_CHECK bool routes_choose(const struct arguments *arguments, const struct report *baseline,
                              struct routes *routes, struct error *error);
