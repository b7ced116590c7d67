/*
 * A layer is turned off through the variable that its manifest names for that purpose, which every
 * loader obeys. VK_LOADER_LAYERS_DISABLE would need a loader of 1.3.234 or later.
 */
#include "run/loader/layers.h"

#include "files/text_file.h"
#include "report/layer.h"
#include "run/loader/manifests.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MANIFEST_MAX_BYTES = 1 << 20 };

/*
 * A layer's own switch, such as MANGOHUD=1, does not count as asking for it, since launchers and
 * profiles set those for every program. The override layer holds what the user chose in Vulkan
 * Configurator.
 */
static bool is_asked_for(const char *name)
{
    return layer_is_listed(name, getenv("VK_INSTANCE_LAYERS")) ||
           layer_is_listed(name, getenv("VK_LOADER_LAYERS_ENABLE")) ||
           layer_is_listed(name, getenv("VK_LOADER_LAYERS_ALLOW")) ||
           strcmp(name, "VK_LAYER_LUNARG_override") == 0;
}

/* The variables that turn layers off. */
struct switches {
    struct name_list of_overlays, of_others;
    struct arena arena;
};

static void read_layer(const cJSON *layer, struct switches *switches)
{
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(layer, "name"));
    const cJSON *variable =
        cJSON_GetArrayItem(cJSON_GetObjectItem(layer, "disable_environment"), 0);
    if (!name || !variable || !variable->string)
        return;
    const bool stays = layer_is_harmless(name) || is_asked_for(name);
    name_list_add(stays ? &switches->of_others : &switches->of_overlays, variable->string,
                  &switches->arena);
}

/*
 * Parses with plain cJSON, as the loader does. Our strict reader would refuse files that the loader
 * accepts, such as an old one with several members named "layer".
 */
static void read_manifest(const char *path, struct switches *switches)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    struct error ignored;
    char *text = text_file_read_all(file, MANIFEST_MAX_BYTES, &ignored);
    fclose(file);
    cJSON *manifest = cJSON_Parse(text);
    for (const cJSON *member = manifest ? manifest->child : NULL; member; member = member->next) {
        read_layer(member, switches);
        for (const cJSON *item = cJSON_IsArray(member) ? member->child : NULL; item;
             item = item->next)
            read_layer(item, switches);
    }
    cJSON_Delete(manifest);
    free(text);
}

void layers_turn_off_overlays(void)
{
    struct switches switches = {0};
    const struct name_list manifests = implicit_layer_manifests(&switches.arena);
    for (size_t i = 0; i < manifests.count; i++)
        read_manifest(manifests.names[i], &switches);
    for (size_t i = 0; i < switches.of_overlays.count; i++) {
        const char *variable = switches.of_overlays.names[i];
        /* The 32-bit and 64-bit builds of a layer have two names and one variable. */
        bool shared = false;
        for (size_t other = 0; other < switches.of_others.count; other++)
            shared |= strcmp(variable, switches.of_others.names[other]) == 0;
        if (!shared && !getenv(variable))
            uv_os_setenv(variable, "1");
    }
    arena_finish(&switches.arena);
}
