#include "run/lock.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#ifndef _WIN32
#include <sys/file.h>
#endif

uv_file lock_open(const char *path, int flags, enum lock_kind kind)
{
#ifdef _WIN32
    flags |= kind == LOCK_TO_WRITE ? UV_FS_O_EXLOCK : 0;
#endif
    uv_fs_t request;
    uv_file file =
        uv_fs_open(NULL, &request, path, flags | UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK, 0644, NULL);
    uv_fs_req_cleanup(&request);
#ifndef _WIN32
    if (file >= 0 && flock(file, (kind == LOCK_TO_WRITE ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK) {
        lock_close(&file);
        return UV_EBUSY;
    }
#endif
    return file;
}

static uv_file lock_named(const char *text, enum lock_kind kind)
{
    char folder[4096];
    const int result = uv_os_tmpdir(folder, &(size_t){sizeof folder});
    if (result < 0)
        return result;
    char name[64], path[sizeof folder + 2 * sizeof name];
    snprintf(name, sizeof name, "%s", text);
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '-';
    snprintf(path, sizeof path, "%s/gputraits-%s.lock", folder, name);

    /* In a shared folder, asking to create another user's file fails even if it is readable. */
    uv_file file = lock_open(path, UV_FS_O_RDONLY, kind);
    if (file != UV_ENOENT)
        return file;
    file = lock_open(path, UV_FS_O_RDONLY | UV_FS_O_CREAT, kind);
    /* A strict umask would leave other users' runs unable to take their turn. */
    if (file >= 0)
        uv_fs_fchmod(NULL, &(uv_fs_t){0}, file, 0644, NULL);
    return file;
}

bool lock_gpu(struct gpu_lock *lock, const struct adapter *adapter)
{
    /* Two drivers of one GPU agree on its address, but not always on its UUID. */
    const struct local *local = &adapter->local;
    const char *name = local->pci_address ? local->pci_address : local->uuid;
    lock->every_gpu = lock_named("gpu", name ? LOCK_TO_READ : LOCK_TO_WRITE);
    lock->this_gpu = name ? lock_named(name, LOCK_TO_WRITE) : -1;
    if (lock->every_gpu != UV_EBUSY && lock->this_gpu != UV_EBUSY)
        return true;
    unlock_gpu(lock);
    return false;
}

void unlock_gpu(struct gpu_lock *lock)
{
    lock_close(&lock->this_gpu);
    lock_close(&lock->every_gpu);
}

void lock_close(uv_file *file)
{
    if (*file >= 0)
        uv_fs_close(NULL, &(uv_fs_t){0}, *file, NULL);
    *file = -1;
}
