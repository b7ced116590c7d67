#include "library/runtime.h"

#include "gpu/vulkan/altered.h"
#include "library/stamp.h"

#include <stdlib.h>
#include <string.h>

/* wgpu does not tell which layers are active, so these are the ones that the loader was asked for.
 * A null ends them. */
static const char *const *requested_layers(const struct identity *identity, struct arena *arena)
{
    static const char *const variables[] = {"VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE"};
    struct name_list layers = {0};
    for (size_t i = 0; strcmp(identity->api, "vulkan") == 0 && i < ARRAY_LENGTH(variables); i++) {
        for (const char *list = getenv(variables[i]); list && *list;) {
            const size_t length = strcspn(list, ",:;");
            if (length)
                name_list_add(&layers, arena_prefix(arena, list, length), arena);
            list += length + (list[length] != '\0');
        }
    }
    const char **names = arena_alloc(arena, layers.count + 1, sizeof *names);
    for (size_t i = 0; i < layers.count; i++)
        names[i] = layers.names[i];
    return names;
}

void front_describe_runtime(struct asker *asker, const struct adapter *adapter,
                            const char *runtime_build, struct arena *arena)
{
    const struct identity *identity = &adapter->identity;
    asker->adapter = adapter;
    asker->altered_by =
        altering_names(identity->driver_id, requested_layers(identity, arena), arena);
    asker->build = arena_format(arena, "%s %s", runtime_build, stamp_of_driver(identity, arena));
}
