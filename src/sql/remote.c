#include "sql/remote.h"

#include "base/macros.h"

#include <stdint.h>
#include <uv.h>

#if defined(__APPLE__)
#include <sys/mount.h>
#endif

#if defined(_WIN32)
bool file_is_remote(const char *path)
{
    char volume[MAX_PATH];
    return !GetVolumePathNameA(path, volume, sizeof volume) ||
           GetDriveTypeA(volume) == DRIVE_REMOTE;
}
#elif defined(__APPLE__)
bool file_is_remote(const char *path)
{
    struct statfs status;
    return statfs(path, &status) != 0 || !(status.f_flags & MNT_LOCAL);
}
#else
bool file_is_remote(const char *path)
{
    /* A file system that is not listed counts as remote, which is the safe mistake. */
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
