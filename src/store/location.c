#include "store/location.h"

#include "store/store.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *store_data_folder(struct arena *arena, struct error *error)
{
#if defined(_WIN32)
    const char *base = setting("LOCALAPPDATA"), *under_home = "AppData/Local";
#elif defined(__APPLE__)
    const char *base = NULL, *under_home = "Library/Application Support";
#else
    const char *base = setting("XDG_DATA_HOME"), *under_home = ".local/share";
    if (base && base[0] != '/')
        base = NULL;
#endif
    if (base)
        return arena_format(arena, "%s/gputraits", base);
    char home[4096];
    size_t size = sizeof home;
    if (uv_os_homedir(home, &size) == 0 && size)
        return arena_format(arena, "%s/%s/gputraits", home, under_home);
    error_set(error, ERROR_STORAGE, "there is no home folder to keep data in; set HOME");
    return NULL;
}

bool location_is_named(const char *path)
{
    return path || setting("GPUTRAITS_DB");
}

bool location_is_cut_off(const char *path)
{
    uv_fs_t request;
    struct arena arena = {0};
    char *part = arena_string(&arena, path);
    bool found = false;
    for (char *end = part + strlen(part); end && !found; end = strrchr(part, '/')) {
        *end = '\0';
        found = uv_fs_lstat(NULL, &request, part, NULL) == 0;
        uv_fs_req_cleanup(&request);
    }
    const bool cut_off = found && uv_fs_stat(NULL, &request, part, NULL) != 0;
    uv_fs_req_cleanup(&request);
    arena_finish(&arena);
    return cut_off;
}

const char *store_path(const char *path, struct arena *arena, struct error *error)
{
    if (path || (path = setting("GPUTRAITS_DB")))
        return arena_string(arena, path);
    const char *folder = store_data_folder(arena, error);
    return folder ? arena_format(arena, "%s/traits.db", folder) : NULL;
}
