/* Adapters as browsers tell of them. A browser hides the API and the driver, and gives at most a
 * vendor and an architecture. Those words stand in `driver_name`, and in `name` too unless the
 * visitor has named the device. */
#pragma once

#include "report/identity.h"

#define BROWSER_API "webgpu"

/* For the `vendor` of a GPUAdapterInfo, which may be null. */
struct optional_id browser_vendor_id(const char *vendor);

/* As "nvidia ampere". Null unless it is given both. */
const char *browser_adapter_name(const char *vendor, const char *architecture, struct arena *arena);

/* Whether it was probed in a browser. Many devices and drivers then look alike. */
bool identity_is_from_browser(const struct identity *identity);

/* Whether its name is the word of a visitor, which nobody has checked. */
bool identity_is_self_declared(const struct identity *identity);
