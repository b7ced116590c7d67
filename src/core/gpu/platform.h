/* What the operating system knows of an adapter and Vulkan does not. Private to this folder. */
#pragma once

#include "base/arena.h"
#include "report/adapter.h"

const char *platform_name(void);

/* The kernel's release, as "24.1.0"; null if unknown. */
const char *platform_version(struct arena *arena);

/* These read Linux's sysfs, and give "unknown" elsewhere. */
enum tristate platform_removable(const char *pci_address, struct arena *arena);
enum tristate platform_headless(int64_t drm_card, struct arena *arena);
