/* The front for Vulkan. */
#include "gpu/vulkan/vulkan.h"

#include "gpu/vulkan/altered.h"
#include "gputraits/vulkan.h"
#include "library/front.h"
#include "library/stamp.h"

struct given {
    struct vulkan_instance instance;
    VkPhysicalDevice physical_device;
};

static bool describe(void *context, struct asker *asker, struct arena *arena, struct error *error)
{
    const struct given *given = context;
    if (!given->instance.get_proc_addr || !given->instance.handle || !given->physical_device)
        return FAIL(error, ERROR_INPUT, "the function, instance or physical device is null");
    struct vulkan_physical *physical = arena_alloc(arena, 1, sizeof *physical);
    if (!vulkan_physical_init(physical, &given->instance, given->physical_device, arena, error))
        return false;
    const struct identity *identity = &physical->adapter.identity;
    asker->backend = &vulkan_backend;
    asker->source = physical;
    asker->adapter = &physical->adapter;
    asker->altered_by = altering_names(identity->driver_id, physical->layers, arena);
    /* The instance's version decides which features the probes may use. */
    asker->build =
        arena_format(arena, "%s %s %u", physical->build, stamp_of_driver(identity, arena),
                     VK_API_VERSION_MINOR(physical->api_version));
    return true;
}

struct gputraits *gputraits_open_vulkan(PFN_vkGetInstanceProcAddr get_proc_addr,
                                        VkInstance instance, uint32_t api_version,
                                        VkPhysicalDevice physical_device,
                                        const struct gputraits_options *options)
{
    struct given given = {{instance, api_version, get_proc_addr}, physical_device};
    return front_open(describe, &given, options);
}
