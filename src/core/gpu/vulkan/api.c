#include "gpu/vulkan/api.h"

#include <stddef.h>
#include <string.h>

static PFN_vkVoidFunction note_missing(PFN_vkVoidFunction found, const char *name,
                                       const char **missing)
{
    if (!found)
        *missing = name;
    return found;
}

#define LOAD(name) vk->name = (PFN_##name)note_missing(find(handle, #name), #name, &missing);

const char *vulkan_load_instance(struct instance_functions *vk, PFN_vkGetInstanceProcAddr find,
                                 VkInstance handle)
{
    const char *missing = NULL;
    INSTANCE_FUNCTIONS(LOAD)
    return missing;
}

const char *vulkan_load_device(struct device_functions *vk, PFN_vkGetDeviceProcAddr find,
                               VkDevice handle)
{
    const char *missing = NULL;
    DEVICE_FUNCTIONS(LOAD)
    return missing;
}

bool vulkan_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (strncmp(extensions[i].extensionName, name, VK_MAX_EXTENSION_NAME_SIZE) == 0)
            return true;
    return false;
}

void vulkan_chain(void *head, void *structure)
{
    /* Copied rather than cast to VkBaseOutStructure, which would break the aliasing rules. */
    char *head_next = (char *)head + offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)structure + offsetof(VkBaseOutStructure, pNext), head_next, sizeof(void *));
    memcpy(head_next, &structure, sizeof(void *));
}

const char *vulkan_result_name(VkResult result)
{
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value
    switch (result) {
        NAME(VK_NOT_READY);
        NAME(VK_TIMEOUT);
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_MEMORY_MAP_FAILED);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_FEATURE_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_OUT_OF_POOL_MEMORY);
        NAME(VK_ERROR_INVALID_SHADER_NV);
        NAME(VK_ERROR_UNKNOWN);
    default:
        return "an unexpected result";
    }
#undef NAME
}
