#include "base/alloc.h"
#include "gpu/physical.h"

#include <stdlib.h>

#define NO_DRIVER                                                                                  \
    "no Vulkan driver found; install your GPU's driver, or mesa-vulkan-drivers to try on the CPU"

/* Without asking for them, the loader hides portability drivers such as MoltenVK. */
static bool loader_has_portability(struct arena *arena)
{
    uint32_t count = 0;
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = arena_alloc(arena, count, sizeof *extensions);
    return vkEnumerateInstanceExtensionProperties(NULL, &count, extensions) >= VK_SUCCESS &&
           has_extension(extensions, count, PORTABILITY_ENUMERATION);
}

static bool open_loader(struct gpu_instance *instance, uint32_t *version, struct error *error)
{
    if (volkInitialize() != VK_SUCCESS)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "no Vulkan loader found; install your GPU's driver, or libvulkan1 and "
                    "mesa-vulkan-drivers to try on the CPU");
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1)
        return FAIL(error, ERROR_NO_ADAPTER, "the Vulkan loader is older than 1.1; update it");
    *version = MINIMUM(volkGetInstanceVersion(), VK_API_VERSION_1_3);

    const bool portability = loader_has_portability(&instance->arena);
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = portability ? ENUMERATE_PORTABILITY_BIT : 0,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "gputraits",
                                                 .apiVersion = *version},
        .enabledExtensionCount = portability,
        .ppEnabledExtensionNames = (const char *[]){PORTABILITY_ENUMERATION},
    };
    VkInstance handle;
    const VkResult result = vkCreateInstance(&info, NULL, &handle);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return FAIL(error, ERROR_NO_ADAPTER, NO_DRIVER);
    if (result != VK_SUCCESS)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "Vulkan did not start (%s); VK_LOADER_DEBUG=error,warn shows why",
                    result_name(result));
    instance->handle = handle;
    volkLoadInstance(handle);
    return true;
}

static bool enumerate(struct gpu_instance *instance, uint32_t version, struct error *error)
{
    uint32_t count = 0;
    VkResult result = vkEnumeratePhysicalDevices(instance->handle, &count, NULL);
    VkPhysicalDevice *handles = arena_alloc(&instance->arena, count, sizeof(VkPhysicalDevice));
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(instance->handle, &count, handles);
    /* The loader says "initialization failed" when no driver has a device. */
    if (result < VK_SUCCESS && result != VK_ERROR_INITIALIZATION_FAILED)
        return FAIL(error, ERROR_ADAPTER_FAILED, "listing the adapters gave %s",
                    result_name(result));
    if (result < VK_SUCCESS || count == 0)
        return FAIL(error, ERROR_NO_ADAPTER, NO_DRIVER);

    instance->physicals = arena_alloc(&instance->arena, count, sizeof *instance->physicals);
    instance->physical_count = count;
    for (uint32_t i = 0; i < count; i++) {
        physical_init(&instance->physicals[i], handles[i], version, &instance->arena);
        instance->physicals[i].adapter.local.index = i;
        instance->physicals[i].adapter.local.is_default = i == 0;
    }
    return true;
}

struct gpu_instance *gpu_instance_create(struct error *error)
{
    struct gpu_instance *instance = alloc_zeroed(1, sizeof *instance);
    uint32_t version;
    if (open_loader(instance, &version, error) && enumerate(instance, version, error))
        return instance;
    gpu_instance_destroy(instance);
    return NULL;
}

void gpu_instance_destroy(struct gpu_instance *instance)
{
    if (!instance)
        return;
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
    arena_finish(&instance->arena);
    free(instance);
}

size_t gpu_adapter_count(const struct gpu_instance *instance)
{
    return instance->physical_count;
}

const struct adapter *gpu_adapter_at(const struct gpu_instance *instance, size_t index)
{
    return &instance->physicals[index].adapter;
}

const char *const *gpu_adapter_layers(const struct gpu_instance *instance, size_t index)
{
    return instance->physicals[index].layers;
}
