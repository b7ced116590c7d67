#include "run/loader/manifests.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* On Windows the loader searches no folder, and any user may create one named /etc. */
#ifdef _WIN32
#define SEPARATOR ";"
#define SEARCHES_FOLDERS false
#else
#define SEPARATOR ":"
#define SEARCHES_FOLDERS true
#endif

static bool is_manifest(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".json") == 0;
}

static void add_place(struct name_list *manifests, const char *path, struct arena *arena)
{
    uv_fs_t request;
    uv_dirent_t entry;
    if (uv_fs_scandir(NULL, &request, path, 0, NULL) >= 0) {
        while (uv_fs_scandir_next(&request, &entry) == 0)
            if (is_manifest(entry.name))
                name_list_add(manifests, arena_format(arena, "%s/%s", path, entry.name), arena);
    } else if (is_manifest(path)) {
        name_list_add(manifests, path, arena);
    }
    uv_fs_req_cleanup(&request);
}

static void add_places(struct name_list *manifests, const char *list, const char *suffix,
                       struct arena *arena)
{
    while (*list) {
        const int length = (int)strcspn(list, SEPARATOR);
        if (length)
            add_place(manifests, arena_format(arena, "%.*s%s", length, list, suffix), arena);
        list += length + (list[length] != '\0');
    }
}

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void add_usual_folders(struct name_list *manifests, const char *suffix, struct arena *arena)
{
    const char *home = variable("HOME", "");
    const char *const roots[] = {
        variable("XDG_CONFIG_HOME", arena_format(arena, "%s/.config", home)),
        variable("XDG_CONFIG_DIRS", "/etc/xdg"),
        "/usr/local/etc",
        "/etc",
        variable("XDG_DATA_HOME", arena_format(arena, "%s/.local/share", home)),
        variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
    };
    for (size_t i = 0; SEARCHES_FOLDERS && i < ARRAY_LENGTH(roots); i++)
        add_places(manifests, roots[i], suffix, arena);
}

struct name_list driver_manifests(struct arena *arena)
{
    struct name_list manifests = {0};
    const char *chosen = variable("VK_DRIVER_FILES", variable("VK_ICD_FILENAMES", NULL));
    add_places(&manifests, chosen ? chosen : variable("VK_ADD_DRIVER_FILES", ""), "", arena);
    if (!chosen)
        add_usual_folders(&manifests, "/vulkan/icd.d", arena);
    return manifests;
}

#ifdef _WIN32
/* The name of each value is the path of a manifest. */
static void add_registered_layers(struct name_list *manifests, HKEY root, struct arena *arena)
{
    HKEY key;
    if (RegOpenKeyExA(root, "SOFTWARE\\Khronos\\Vulkan\\ImplicitLayers", 0, KEY_QUERY_VALUE,
                      &key) != ERROR_SUCCESS)
        return;
    char path[4096];
    for (DWORD i = 0; RegEnumValueA(key, i, path, &(DWORD){sizeof path}, NULL, NULL, NULL, NULL) ==
                      ERROR_SUCCESS;
         i++)
        name_list_add(manifests, path, arena);
    RegCloseKey(key);
}
#endif

/* VK_IMPLICIT_LAYER_PATH replaces the usual places only for a recent loader, so all are read. */
struct name_list implicit_layer_manifests(struct arena *arena)
{
    struct name_list manifests = {0};
    add_places(&manifests, variable("VK_IMPLICIT_LAYER_PATH", ""), "", arena);
    add_places(&manifests, variable("VK_ADD_IMPLICIT_LAYER_PATH", ""), "", arena);
    add_usual_folders(&manifests, "/vulkan/implicit_layer.d", arena);
#ifdef _WIN32
    add_registered_layers(&manifests, HKEY_LOCAL_MACHINE, arena);
    add_registered_layers(&manifests, HKEY_CURRENT_USER, arena);
#endif
    return manifests;
}
