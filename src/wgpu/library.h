/* Finding and loading wgpu-native, which the program works without. */
#pragma once

#include "gpu/webgpu/api.h"

/* Takes the file that $GPUTRAITS_WGPU names. Without that, it takes the first library of the right
 * version among one beside the program, the one in our package, and the system's. It stays loaded
 * until the process ends. Fails with ERROR_NO_ADAPTER, and says how to get the library. */
MUST_CHECK bool wgpu_library_load(struct webgpu_api *api, struct error *error);
