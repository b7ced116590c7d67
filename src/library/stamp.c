#define _GNU_SOURCE /* NOLINT: for dl_iterate_phdr() */
#include "library/stamp.h"

#include "text/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { PATH_BYTES = 4096 };

#ifdef _WIN32

#include <windows.h>

static const char *stamp_of_module(const char *name, struct arena *arena)
{
    wchar_t path[PATH_BYTES];
    struct _stat64 status;
    if (!GetModuleFileNameW(GetModuleHandleA(name), path, PATH_BYTES) || _wstat64(path, &status))
        return "";
    return arena_format(arena, "%lld %lld", (long long)status.st_size, (long long)status.st_mtime);
}

#else

struct search {
    const char *name;
    char path[PATH_BYTES];
};

#ifdef __APPLE__

#include <mach-o/dyld.h>

static void find_module(struct search *search)
{
    const char *path;
    for (uint32_t i = 0; (path = _dyld_get_image_name(i)); i++)
        if (i == 0 || strstr(path, search->name))
            snprintf(search->path, PATH_BYTES, "%s", path);
}

#else

#include <link.h>

static int consider(struct dl_phdr_info *module, size_t size, void *context)
{
    struct search *search = context;
    (void)size;
    if (!module->dlpi_name || !strstr(module->dlpi_name, search->name))
        return 0;
    snprintf(search->path, PATH_BYTES, "%s", module->dlpi_name);
    return 1;
}

static void find_module(struct search *search)
{
    if (!dl_iterate_phdr(consider, search))
        snprintf(search->path, PATH_BYTES, "/proc/self/exe");
}

#endif

static const char *stamp_of_module(const char *name, struct arena *arena)
{
    struct search search = {.name = name};
    find_module(&search);
    struct stat status;
    if (stat(search.path, &status) != 0)
        return "";
    return arena_format(arena, "%lld %lld", (long long)status.st_size, (long long)status.st_mtime);
}

#endif

const char *stamp_of_driver(const struct identity *identity, struct arena *arena)
{
    const bool unchanging = text_after_any_case(identity->name, "SwiftShader");
    return unchanging ? stamp_of_module("vk_swiftshader", arena) : "";
}

const char *stamp_of_variables(const struct name_list *names, struct arena *arena)
{
    const char *stamp = "";
    for (size_t i = 0; i < names->count; i++) {
        const char *value = getenv(names->names[i]);
        /* A path may be that of a temporary file, which would make each launch a new setting. */
        stamp = arena_format(arena, "%s\n%s", stamp, value && !strchr(value, '/') ? value : "");
    }
    return stamp;
}
