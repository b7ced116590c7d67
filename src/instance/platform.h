/* What the operating system has: the Vulkan loader, and facts of an adapter that Vulkan lacks.
 * Private to this folder. */
#pragma once

#include "base/arena.h"
#include "gpu/vulkan/api.h"
#include "report/adapter.h"

/* Null where there is no loader. It stays loaded until the process ends. */
PFN_vkGetInstanceProcAddr platform_load_vulkan(void);

/* These read Linux's sysfs, and give "unknown" elsewhere. */
enum tristate platform_removable(const char *pci_address, struct arena *arena);
enum tristate platform_headless(int64_t drm_card, struct arena *arena);
