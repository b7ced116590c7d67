/* Queue families that the driver lacks. All their queues lead to its first. */
#include "layer.h"

enum { MOST_FAMILIES = 8 };

/* Like every dispatchable object, it begins with the loader's pointer. */
struct queue {
    const void *dispatch;
    VkQueue real;
};

bool invents_queues(const char *adapter)
{
    return next_rule(NULL, "queues", &(struct event){.adapter = adapter}) != NULL;
}

static uint32_t list_families(VkPhysicalDevice adapter, VkQueueFamilyProperties *families)
{
    const VkPhysicalDeviceProperties properties = true_properties(adapter);
    const struct event event = {.adapter = properties.deviceName};
    uint32_t count = 0;
    INSTANCE_OF(adapter)->GetPhysicalDeviceQueueFamilyProperties(adapter, &count, NULL);
    count = MINIMUM(count, MOST_FAMILIES);
    INSTANCE_OF(adapter)->GetPhysicalDeviceQueueFamilyProperties(adapter, &count, families);
    EACH_RULE (rule, "timestamps", &event)
        for (uint32_t i = 0; i < count; i++)
            families[i].timestampValidBits =
                rule_word(rule, "bits", families[i].timestampValidBits);

    const struct rule *rule = next_rule(NULL, "queues", &event);
    if (!rule)
        return count;
    count = MINIMUM(1 + rule_word(rule, "families", 1), MOST_FAMILIES);
    for (uint32_t i = 1; i < count; i++)
        families[i] = (VkQueueFamilyProperties){
            .queueFlags = VK_QUEUE_COMPUTE_BIT,
            .queueCount = rule_word(rule, "each", 1),
            .timestampValidBits = i == 1 ? families[0].timestampValidBits : 0,
        };
    families[0] = (VkQueueFamilyProperties){.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1};
    return count;
}

void fault_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice adapter, uint32_t *count,
                                                  VkQueueFamilyProperties *families)
{
    VkQueueFamilyProperties all[MOST_FAMILIES];
    const uint32_t total = list_families(adapter, all);
    *count = families ? MINIMUM(*count, total) : total;
    for (uint32_t i = 0; families && i < *count; i++)
        families[i] = all[i];
}

void fault_GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice adapter, uint32_t *count,
                                                   VkQueueFamilyProperties2 *families)
{
    VkQueueFamilyProperties all[MOST_FAMILIES];
    const uint32_t total = list_families(adapter, all);
    *count = families ? MINIMUM(*count, total) : total;
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].queueFamilyProperties = all[i];
}

void fault_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *handle)
{
    struct device *next = DEVICE_OF(device);
    if (!invents_queues(next->adapter)) {
        next->GetDeviceQueue(device, family, index, handle);
        return;
    }
    struct queue *queue = RECORD(struct queue, device, QUEUE, (uint64_t)family << 32 | index);
    queue->dispatch = *(const void *const *)device;
    next->GetDeviceQueue(device, 0, 0, &queue->real);
    *handle = (VkQueue)queue;
}

VkQueue real_queue(VkQueue handle)
{
    return invents_queues(DEVICE_OF(handle)->adapter) ? ((struct queue *)handle)->real : handle;
}

VkResult fault_CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo changed = *info;
    if (invents_queues(DEVICE_OF(device)->adapter))
        changed.queueFamilyIndex = 0;
    return DEVICE_OF(device)->CreateCommandPool(device, &changed, allocator, pool);
}
