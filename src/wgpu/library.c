#include "wgpu/library.h"

#include "base/arena.h"

#include <string.h>
#include <uv.h>

#define VARIABLE "GPUTRAITS_WGPU"

#if defined(_WIN32)
#define FILE_NAME "wgpu_native.dll"
#elif defined(__APPLE__)
#define FILE_NAME "libwgpu_native.dylib"
#else
#define FILE_NAME "libwgpu_native.so"
#endif

#ifdef _WIN32 /* Windows does not say which file it means. */
#define LOAD_FAILURE "it or a DLL that it needs, such as vcruntime140.dll, did not load: %.*s"
#else
#define LOAD_FAILURE "%.*s"
#endif

enum { PATH_BYTES = 4096 };

static void *find(void *library, const char *name)
{
    void *found = NULL;
    return uv_dlsym(library, name, &found) == 0 ? found : NULL;
}

static bool load(const char *path, struct webgpu_api *api, bool *opened, struct error *error)
{
    uv_lib_t library;
    *opened = uv_dlopen(path, &library) == 0;
    if (!*opened) {
        const char *cause = uv_dlerror(&library);
        error_set(error, ERROR_NO_ADAPTER, LOAD_FAILURE, (int)strcspn(cause, "\r\n"), cause);
    } else if (webgpu_api_init(api, find, &library, error)) {
        return true;
    }
    uv_dlclose(&library);
    return false;
}

static bool exists(const char *path, bool *is_folder)
{
    uv_fs_t request;
    const bool found = uv_fs_stat(NULL, &request, path, NULL) == 0;
    *is_folder = found && (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    return found;
}

static bool load_named(const char *path, struct webgpu_api *api, struct arena *arena,
                       struct error *error)
{
    bool is_folder, opened;
    if (!exists(path, &is_folder))
        return FAIL(error, ERROR_NO_ADAPTER,
                    VARIABLE " names %s, which does not exist; name " FILE_NAME " or its folder",
                    path);
    /* A bare name would be looked for among the system's libraries. */
    uv_fs_t request;
    if (uv_fs_realpath(NULL, &request, path, NULL) == 0)
        path = arena_string(arena, request.ptr);
    uv_fs_req_cleanup(&request);
#ifdef _WIN32
    const char *file = is_folder ? arena_format(arena, "%s\\" FILE_NAME, path) : path;
#else
    const char *file = is_folder ? arena_format(arena, "%s/" FILE_NAME, path) : path;
#endif
    if (load(file, api, &opened, error))
        return true;
    error_prefix(error, "cannot use what " VARIABLE " names");
    return false;
}

static bool search(struct webgpu_api *api, struct arena *arena, struct error *error)
{
    char folder[PATH_BYTES] = "";
    uv_exepath(folder, &(size_t){sizeof folder});
    char *end = folder + strlen(folder);
    while (end > folder && end[-1] != '/' && end[-1] != '\\')
        *--end = '\0';
    /* Windows would look for a bare name in the current folder, which may be anyone's. */
    const char *const paths[] = {
        arena_format(arena, "%s" FILE_NAME, folder),
#ifndef _WIN32
        arena_format(arena, "%s" WGPU_PACKAGED_FOLDER "/" FILE_NAME, folder),
        FILE_NAME,
#endif
    };
    error_set(error, ERROR_NO_ADAPTER,
              "wgpu-native was not found; get release " WEBGPU_RELEASE " from the wgpu-native "
              "project or conda-forge, and put " FILE_NAME " beside this program or name it "
              "in " VARIABLE);
    for (size_t i = 0; i < ARRAY_LENGTH(paths); i++) {
        bool opened, is_folder;
        struct error cause;
        if (load(paths[i], api, &opened, &cause))
            return true;
        if (opened || (strcmp(paths[i], FILE_NAME) != 0 && exists(paths[i], &is_folder)))
            error_set(error, ERROR_NO_ADAPTER, "cannot use %s: %s", paths[i], cause.message);
    }
    return false;
}

bool wgpu_library_load(struct webgpu_api *api, struct error *error)
{
    struct arena arena = {0};
    struct error cause;
    char named[PATH_BYTES];
    const bool is_named = uv_os_getenv(VARIABLE, named, &(size_t){sizeof named}) == 0 && *named;
    const bool loaded =
        is_named ? load_named(named, api, &arena, &cause) : search(api, &arena, &cause);
    arena_finish(&arena);
    if (!loaded)
        *error = cause;
    return loaded;
}
