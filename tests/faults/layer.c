/* Joins the loader's chain of layers. */
#include "layer.h"

#include <stdio.h>
#include <string.h>
#include <vulkan/vk_layer.h>

/* The loader's structures for instances and devices begin alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *link = chain;
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
        link = link->pNext;
    return (void *)link;
}

static VkResult fault_CreateInstance(const VkInstanceCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    PFN_vkGetInstanceProcAddr find_adapter_call =
        link->u.pLayerInfo->pfnNextGetPhysicalDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct instance *next = INSTANCE_OF(*handle);
#define LOAD(name) next->name = (PFN_vk##name)find(*handle, "vk" #name);
    INSTANCE_CALLS(LOAD)
    next->GetInstanceProcAddr = find;
    next->find_adapter_call = find_adapter_call;
    next->handle = *handle;
    return VK_SUCCESS;
}

static void fault_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    PFN_vkDestroyInstance destroy = INSTANCE_OF(handle)->DestroyInstance;
    objects_forget(handle);
    destroy(handle, allocator);
}

/* Takes the extensions of `require` rules, which the driver lacks, out of `names`. */
static bool take_required(const struct event *event, const char **names, uint32_t *count)
{
    EACH_RULE (rule, "require", event) {
        uint32_t i = 0;
        while (i < *count && strcmp(names[i], rule_text(rule, "extension", "")) != 0)
            i++;
        if (i == *count)
            return false;
        names[i] = names[--*count];
    }
    return true;
}

static VkResult fault_CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkPhysicalDeviceProperties properties = true_properties(adapter);
    if (interrupt(&(struct event){.place = "device", .adapter = properties.deviceName}))
        return VK_ERROR_DEVICE_LOST;

    const char *names[64] = {0};
    VkDeviceCreateInfo changed = *info;
    changed.ppEnabledExtensionNames = names;
    if (info->enabledExtensionCount > ARRAY_LENGTH(names))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < changed.enabledExtensionCount; i++)
        names[i] = info->ppEnabledExtensionNames[i];
    if (!take_required(&(struct event){.adapter = properties.deviceName}, names,
                       &changed.enabledExtensionCount))
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkDeviceQueueCreateInfo one_queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueCount = 1,
                                               .pQueuePriorities = &(float){1}};
    if (invents_queues(properties.deviceName)) {
        changed.queueCreateInfoCount = 1;
        changed.pQueueCreateInfos = &one_queue;
    }

    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkGetDeviceProcAddr find = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(
        INSTANCE_OF(adapter)->handle, "vkCreateDevice");
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = create(adapter, &changed, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct device *next = DEVICE_OF(*handle);
    DEVICE_CALLS(LOAD)
    next->GetDeviceProcAddr = find;
    snprintf(next->adapter, sizeof next->adapter, "%s", properties.deviceName);
    return VK_SUCCESS;
}

static void fault_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    PFN_vkDestroyDevice destroy = DEVICE_OF(handle)->DestroyDevice;
    objects_forget(handle);
    destroy(handle, allocator);
}

#define OFFER(hook)                                                                                \
    if (strcmp(name, "vk" #hook) == 0 || strcmp(name, "vk" #hook "KHR") == 0)                      \
        return (PFN_vkVoidFunction)fault_##hook;

static PFN_vkVoidFunction fault_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    DEVICE_HOOKS(OFFER)
    OFFER(DestroyDevice)
    OFFER(GetDeviceProcAddr)
    return DEVICE_OF(handle)->GetDeviceProcAddr(handle, name);
}

static PFN_vkVoidFunction fault_GetInstanceProcAddr(VkInstance handle, const char *name)
{
    ADAPTER_HOOKS(OFFER)
    OFFER(CreateInstance)
    OFFER(DestroyInstance)
    OFFER(CreateDevice)
    OFFER(GetInstanceProcAddr)
    if (matrix_hook(name))
        return matrix_hook(name);
    return handle ? INSTANCE_OF(handle)->GetInstanceProcAddr(handle, name) : NULL;
}

static PFN_vkVoidFunction find_adapter_call(VkInstance handle, const char *name)
{
    PFN_vkGetInstanceProcAddr next = INSTANCE_OF(handle)->find_adapter_call;
    return matrix_hook(name) || !next ? matrix_hook(name) : next(handle, name);
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = fault_GetInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = fault_GetDeviceProcAddr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = find_adapter_call;
    return VK_SUCCESS;
}
