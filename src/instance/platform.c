#include "instance/platform.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#ifdef _WIN32

/* Not uv_dlopen(), whose way of searching is undefined for a name without a folder. */
PFN_vkGetInstanceProcAddr platform_load_vulkan(void)
{
    const HMODULE loader = LoadLibraryW(L"vulkan-1.dll");
    const FARPROC found = loader ? GetProcAddress(loader, "vkGetInstanceProcAddr") : NULL;
    return (PFN_vkGetInstanceProcAddr)(PFN_vkVoidFunction)found;
}

#else

#include <dlfcn.h>

PFN_vkGetInstanceProcAddr platform_load_vulkan(void)
{
#ifdef __APPLE__
    static const char *const names[] = {"libvulkan.dylib", "libvulkan.1.dylib",
                                        "libMoltenVK.dylib"};
#else
    static const char *const names[] = {"libvulkan.so.1", "libvulkan.so"};
#endif
    void *loader = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(names) && !loader; i++)
        loader = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    const void *found = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    PFN_vkGetInstanceProcAddr function; /* C has no cast from an object to a function. */
    memcpy(&function, &found, sizeof function);
    return function;
}

#endif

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
    while (listed && uv_fs_scandir_next(&request, &entry) == 0) {
        /* Connectors are named as card0-HDMI-A-1, and one that is connected settles it. */
        if (headless == TRISTATE_NO || strncmp(entry.name, "card", 4) != 0)
            continue;
        headless = read_word(arena_format(arena, "%s/%s/status", folder, entry.name),
                             "disconnected", "connected");
        doubt |= headless == TRISTATE_UNKNOWN;
    }
    uv_fs_req_cleanup(&request);
    return headless == TRISTATE_YES && doubt ? TRISTATE_UNKNOWN : headless;
}
