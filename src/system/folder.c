#include "system/folder.h"

#include "base/arena.h"

#include <string.h>
#include <uv.h>

bool folder_create_for(const char *path, struct error *error)
{
    struct arena arena = {0};
    const char *missing = NULL;
    int cause = 0;
    for (const char *end = path; *end && (end = strpbrk(end + 1, FOLDER_SEPARATORS));) {
        const char *folder = arena_prefix(&arena, path, (size_t)(end - path));
        uv_fs_t request;
        int status = uv_fs_access(NULL, &request, folder, 0, NULL);
        uv_fs_req_cleanup(&request);
        if (status != 0)
            status = uv_fs_mkdir(NULL, &request, folder, 0777, NULL);
        uv_fs_req_cleanup(&request);
        /* The server in a Windows network path is no folder, though the share below it is. */
        if (status == 0 || status == UV_EEXIST) {
            missing = NULL;
        } else if (!missing) {
            missing = folder;
            cause = status;
        }
    }
    const bool ok = !missing || FAIL(error, ERROR_STORAGE, "cannot create the folder %s: %s",
                                     missing, uv_strerror(cause));
    arena_finish(&arena);
    return ok;
}
