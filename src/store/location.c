#include "store/location.h"

#include "store/store.h"
#include "system/folder.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#if defined(__APPLE__)
#include <sys/mount.h>
#endif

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

bool location_create(const char *path, struct error *error)
{
    struct error cause;
    return folder_create_for(path, &cause) ||
           FAIL(error, cause.code, "%s; choose another database with --db", cause.message);
}

#if defined(_WIN32)
bool location_is_remote(const char *path)
{
    char volume[MAX_PATH];
    return !GetVolumePathNameA(path, volume, sizeof volume) ||
           GetDriveTypeA(volume) == DRIVE_REMOTE;
}
#elif defined(__APPLE__)
bool location_is_remote(const char *path)
{
    struct statfs status;
    return statfs(path, &status) != 0 || !(status.f_flags & MNT_LOCAL);
}
#else
bool location_is_remote(const char *path)
{
    /* One that is not listed gets the journal that is safe on any. */
    static const uint32_t local_types[] = {
        0xef53,     /* ext2 to ext4 */
        0x58465342, /* XFS */
        0x9123683e, /* Btrfs */
        0x2fc12fc1, /* ZFS */
        0xf2f52010, /* F2FS */
        0xca451a4e, /* bcachefs */
        0x01021994, /* tmpfs */
        0x794c7630, /* overlayfs */
    };
    uv_fs_t request;
    bool local = false;
    if (uv_fs_statfs(NULL, &request, path, NULL) == 0)
        for (size_t i = 0; i < ARRAY_LENGTH(local_types); i++)
            local |= (uint32_t)((const uv_statfs_t *)request.ptr)->f_type == local_types[i];
    uv_fs_req_cleanup(&request);
    return !local;
}
#endif
