#include "gpu/platform.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

const char *platform_name(void)
{
#if defined(__ANDROID__)
    return "android";
#elif defined(__linux__)
    return "linux";
#elif defined(_WIN32)
    return "windows";
#elif defined(__APPLE__)
    return "macos";
#else
    return "other";
#endif
}

const char *platform_version(struct arena *arena)
{
    uv_utsname_t system;
    if (uv_os_uname(&system) != 0)
        return NULL;
    /* What follows the numbers is the builder's own text, and may name a machine. */
    return arena_prefix(arena, system.release, strspn(system.release, "0123456789."));
}

static enum tristate read_word(const char *path, const char *yes, const char *no)
{
    char word[32];
    FILE *file = fopen(path, "r");
    if (!file)
        return TRISTATE_UNKNOWN;
    const bool found = fscanf(file, "%31s", word) == 1;
    fclose(file);
    if (found && strcmp(word, yes) == 0)
        return TRISTATE_YES;
    return found && strcmp(word, no) == 0 ? TRISTATE_NO : TRISTATE_UNKNOWN;
}

enum tristate platform_removable(const char *pci_address, struct arena *arena)
{
    return read_word(arena_format(arena, "/sys/bus/pci/devices/%s/removable", pci_address),
                     "removable", "fixed");
}

enum tristate platform_headless(int64_t drm_card, struct arena *arena)
{
    const char *folder = arena_format(arena, "/sys/class/drm/card%" PRId64, drm_card);
    enum tristate headless = TRISTATE_UNKNOWN;
    bool doubt = false;
    uv_fs_t request;
    uv_dirent_t entry;
    const bool listed = uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0;
    while (listed && headless != TRISTATE_NO && uv_fs_scandir_next(&request, &entry) == 0) {
        if (strncmp(entry.name, "card", 4) != 0) /* Connectors are named as card0-HDMI-A-1. */
            continue;
        headless = read_word(arena_format(arena, "%s/%s/status", folder, entry.name),
                             "disconnected", "connected");
        doubt |= headless == TRISTATE_UNKNOWN;
    }
    uv_fs_req_cleanup(&request);
    return headless == TRISTATE_YES && doubt ? TRISTATE_UNKNOWN : headless;
}
