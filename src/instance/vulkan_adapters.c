#include "instance/vulkan_adapters.h"

#include "instance/platform.h"

/* Ubuntu 22.04's headers are older than these. */
#define PORTABILITY_ENUMERATION "VK_KHR_portability_enumeration"
#define ENUMERATE_PORTABILITY_BIT 1u

/* A function of the loader's. Until the instance is created, its null handle finds those that need
 * none. */
#define FIND(instance, name)                                                                       \
    ((PFN_##name)(instance)->vulkan.get_proc_addr((instance)->vulkan.handle, #name))

#define NO_DRIVER                                                                                  \
    "no Vulkan driver found; install your GPU's driver, or mesa-vulkan-drivers to try on the CPU"

/* Without asking for them, the loader hides portability drivers such as MoltenVK. */
static bool loader_has_portability(struct vulkan_adapters *instance)
{
    const PFN_vkEnumerateInstanceExtensionProperties list =
        FIND(instance, vkEnumerateInstanceExtensionProperties);
    uint32_t count = 0;
    if (list(NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = arena_alloc(&instance->arena, count, sizeof *extensions);
    return list(NULL, &count, extensions) >= VK_SUCCESS &&
           vulkan_has_extension(extensions, count, PORTABILITY_ENUMERATION);
}

static bool open_loader(struct vulkan_adapters *instance, struct error *error)
{
    instance->vulkan.get_proc_addr = platform_load_vulkan();
    if (!instance->vulkan.get_proc_addr)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "no Vulkan loader found; install your GPU's driver, or libvulkan1 and "
                    "mesa-vulkan-drivers to try on the CPU");
    const PFN_vkEnumerateInstanceVersion get_version = FIND(instance, vkEnumerateInstanceVersion);
    uint32_t version;
    if (!get_version || get_version(&version) != VK_SUCCESS || version < VK_API_VERSION_1_1)
        return FAIL(error, ERROR_NO_ADAPTER, "the Vulkan loader is older than 1.1; update it");
    instance->vulkan.api_version = MINIMUM(version, VK_API_VERSION_1_3);

    const bool portability = loader_has_portability(instance);
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = portability ? ENUMERATE_PORTABILITY_BIT : 0,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "gputraits",
                                                 .apiVersion = instance->vulkan.api_version},
        .enabledExtensionCount = portability,
        .ppEnabledExtensionNames = (const char *[]){PORTABILITY_ENUMERATION},
    };
    VkInstance handle;
    const VkResult result = FIND(instance, vkCreateInstance)(&info, NULL, &handle);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return FAIL(error, ERROR_NO_ADAPTER, NO_DRIVER);
    if (result != VK_SUCCESS)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "Vulkan did not start (%s); VK_LOADER_DEBUG=error,warn shows why",
                    vulkan_result_name(result));
    instance->vulkan.handle = handle;
    return true;
}

static void add_platform_facts(struct vulkan_physical *physical, struct arena *arena)
{
    struct local *local = &physical->adapter.local;
    if (local->removable == TRISTATE_UNKNOWN && local->pci_address)
        local->removable = platform_removable(local->pci_address, arena);
    if (local->headless == TRISTATE_UNKNOWN && physical->has_drm_card)
        local->headless = platform_headless(physical->drm_card, arena);
}

static bool enumerate(struct vulkan_adapters *instance, struct error *error)
{
    uint32_t count = 0;
    VkResult result =
        FIND(instance, vkEnumeratePhysicalDevices)(instance->vulkan.handle, &count, NULL);
    VkPhysicalDevice *handles = arena_alloc(&instance->arena, count, sizeof(VkPhysicalDevice));
    if (result == VK_SUCCESS)
        result =
            FIND(instance, vkEnumeratePhysicalDevices)(instance->vulkan.handle, &count, handles);
    /* The loader says "initialization failed" when no driver has a device. */
    if (result < VK_SUCCESS && result != VK_ERROR_INITIALIZATION_FAILED)
        return FAIL(error, ERROR_ADAPTER_FAILED, "listing the adapters gave %s",
                    vulkan_result_name(result));
    if (result < VK_SUCCESS || count == 0)
        return FAIL(error, ERROR_NO_ADAPTER, NO_DRIVER);

    instance->physicals = arena_alloc(&instance->arena, count, sizeof *instance->physicals);
    instance->physical_count = count;
    for (uint32_t i = 0; i < count; i++) {
        struct vulkan_physical *physical = &instance->physicals[i];
        if (!vulkan_physical_init(physical, &instance->vulkan, handles[i], &instance->arena, error))
            return false;
        add_platform_facts(physical, &instance->arena);
    }
    return true;
}

bool vulkan_adapters_init(struct vulkan_adapters *instance, struct error *error)
{
    return open_loader(instance, error) && enumerate(instance, error);
}

void vulkan_adapters_finish(struct vulkan_adapters *instance)
{
    if (instance->vulkan.handle)
        FIND(instance, vkDestroyInstance)(instance->vulkan.handle, NULL);
    arena_finish(&instance->arena);
}
