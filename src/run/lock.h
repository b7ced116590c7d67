/* Locks on files, which the system releases however their holder ends. */
#pragma once

#include "report/adapter.h"

#include <uv.h>

enum lock_kind { LOCK_TO_READ, LOCK_TO_WRITE };

/* Opens a file and locks it. Gives the descriptor, UV_EBUSY if another holds the lock, or another
 * of libuv's errors. Where the file system has no locks, the file is only opened. */
uv_file lock_open(const char *path, int flags, enum lock_kind kind);

/* The files that stand for a GPU among all users of this machine. */
struct gpu_lock {
    uv_file every_gpu, this_gpu;
};

#define GPU_UNLOCKED ((struct gpu_lock){-1, -1})

/*
 * Returns false, and holds nothing, if another run has the GPU. An adapter that does not say which
 * GPU it is, as under wgpu, locks every GPU. The lock only protects timings, so any other failure
 * to get it counts as success.
 */
bool lock_gpu(struct gpu_lock *lock, const struct adapter *adapter);
void unlock_gpu(struct gpu_lock *lock);

/* Closes `*file`, unless it is negative, and sets it to -1. */
void lock_close(uv_file *file);
