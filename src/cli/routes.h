/* The routes to adapters that --runtime and --api choose. */
#pragma once

#include "cli/command.h"
#include "run/supervisor.h"

/* With neither option they are direct Vulkan and, through wgpu, the system's own API; or, if a
 * baseline is given that went through wgpu, its routes. Fails with ERROR_INPUT. */
MUST_CHECK bool routes_choose(const struct arguments *arguments, const struct report *baseline,
                              struct routes *routes, struct error *error);
