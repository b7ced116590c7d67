#include "library/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { PATH_BYTES = 4096, MOST_FILE_BYTES = 1 << 20 };

#ifdef _WIN32

#include <direct.h>
#include <io.h>
#include <windows.h>

#define SEPARATORS "/\\"

/* A path that is not UTF-8 is in the program's code page, as argv and getenv() give it. Empty,
 * which names no file, if it is in neither. */
static const wchar_t *widen(const char *path, wchar_t wide[PATH_BYTES])
{
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_BYTES) &&
        !MultiByteToWideChar(CP_ACP, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_BYTES))
        *wide = 0;
    return wide;
}

#define WIDE(path) widen(path, (wchar_t[PATH_BYTES]){0})

static int open_file(const char *path, int flags)
{
    return _wopen(WIDE(path), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

static int64_t file_size(const char *path)
{
    struct _stat64 status;
    return _wstat64(WIDE(path), &status) == 0 ? status.st_size : -1;
}

static void make_one_folder(const char *path)
{
    _wmkdir(WIDE(path));
}

static bool remove_file(const char *path)
{
    return _wunlink(WIDE(path)) == 0;
}

static bool cut_file(int file, size_t length)
{
    return _chsize(file, (long)length) == 0;
}

static bool flush_file(int file)
{
    return _commit(file) == 0;
}

/* NTFS journals a new name with the file. */
static void flush_folder(const char *path)
{
    (void)path;
}

static enum lock_outcome lock_file(int file)
{
    if (LockFileEx((HANDLE)_get_osfhandle(file),
                   LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &(OVERLAPPED){0}))
        return LOCK_TAKEN;
    return GetLastError() == ERROR_LOCK_VIOLATION ? LOCK_BUSY : LOCK_FAILED;
}

static void unlock_file(int file)
{
    UnlockFileEx((HANDLE)_get_osfhandle(file), 0, 1, 0, &(OVERLAPPED){0});
}

#else

#include <sys/file.h>
#include <unistd.h>

#define SEPARATORS "/"

/* Without O_NONBLOCK, a pipe in a file's place would be waited on for ever. */
static int open_file(const char *path, int flags)
{
    return open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666);
}

static int64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static void make_one_folder(const char *path)
{
    mkdir(path, 0777);
}

static bool remove_file(const char *path)
{
    return unlink(path) == 0;
}

static bool cut_file(int file, size_t length)
{
    return ftruncate(file, (off_t)length) == 0;
}

static bool flush_file(int file)
{
#ifdef F_FULLFSYNC /* On Apple's systems, fsync() stops at the drive's own cache. */
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(file) == 0;
}

static void flush_folder(const char *path)
{
    const int folder = open_file(path, O_RDONLY);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

static enum lock_outcome lock_file(int file)
{
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        return LOCK_TAKEN;
    return errno == EWOULDBLOCK ? LOCK_BUSY : LOCK_FAILED;
}

/* Closing would not do, if the program has forked meanwhile. */
static void unlock_file(int file)
{
    flock(file, LOCK_UN);
}

#endif

struct folder {
    const char *path;
    int lock;
};

static bool join(const struct folder *folder, const char *name, char path[PATH_BYTES])
{
    return *folder->path && snprintf(path, PATH_BYTES, "%s/%s", folder->path, name) < PATH_BYTES;
}

static char *read_text(void *context, const char *name, struct arena *arena)
{
    char path[PATH_BYTES];
    const int64_t size = join(context, name, path) ? file_size(path) : -1;
    if (size < 0)
        return NULL;
    const unsigned room = size <= MOST_FILE_BYTES ? (unsigned)size : 0;
    char *text = arena_alloc(arena, room + 1, 1);
    const int file = open_file(path, O_RDONLY);
    if (file < 0)
        return text;
    if (read(file, text, room) < 0)
        *text = '\0';
    close(file);
    return text;
}

/* Opens a file for writing, and makes it and the folders above it where they are missing. */
static int create_file(char *path, bool durably)
{
    int file = open_file(path, O_WRONLY);
    if (file >= 0 || errno != ENOENT)
        return file;
    char *last = path;
    for (char *next = path + 1; (next = strpbrk(next, SEPARATORS)); last = next++) {
        *next = '\0';
        if (file_size(path) < 0)
            make_one_folder(path);
        *next = '/';
    }
    file = open_file(path, O_WRONLY | O_CREAT);
    *last = '\0';
    if (durably)
        flush_folder(path);
    return file;
}

/* In place, since a new file and its name would each need a flush. */
static bool write_text(void *context, const char *name, const char *text, bool durably)
{
    char path[PATH_BYTES];
    const int file = join(context, name, path) ? create_file(path, durably) : -1;
    if (file < 0)
        return false;
    const unsigned length = (unsigned)strlen(text);
    const bool written = write(file, text, length) == (int64_t)length && cut_file(file, length) &&
                         (!durably || flush_file(file));
    return close(file) == 0 && written;
}

static bool remove_text(void *context, const char *name)
{
    char path[PATH_BYTES];
    return join(context, name, path) && (remove_file(path) || errno == ENOENT);
}

static enum lock_outcome lock(void *context)
{
    struct folder *folder = context;
    char path[PATH_BYTES];
    const int file = join(folder, "gputraits.lock", path) ? create_file(path, false) : -1;
    if (file < 0)
        return LOCK_FAILED;
    const enum lock_outcome outcome = lock_file(file);
    if (outcome == LOCK_TAKEN)
        folder->lock = file;
    else
        close(file);
    return outcome;
}

static void unlock(void *context)
{
    const struct folder *folder = context;
    const int file = folder->lock;
    unlock_file(file);
    close(file);
}

struct storage folder_storage(const char *path, struct arena *arena)
{
    struct folder *folder = arena_alloc(arena, 1, sizeof *folder);
    folder->path = arena_string(arena, path ? path : "");
    return (struct storage){read_text, write_text, remove_text, lock, unlock, folder};
}
