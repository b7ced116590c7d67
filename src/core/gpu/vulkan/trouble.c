/* Turning Vulkan's results into a back end's trouble. */
#include "gpu/vulkan/device.h"

#include <stdarg.h>
#include <stdio.h>

bool vulkan_refuse(struct device *device, const char *format, ...)
{
    device->trouble.kind = GPU_REFUSED;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->trouble.reason, sizeof device->trouble.reason, format, arguments);
    va_end(arguments);
    return false;
}

bool vulkan_check(struct device *device, VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return true;
    if (result != VK_ERROR_DEVICE_LOST)
        return vulkan_refuse(device, "%s gave %s", call, vulkan_result_name(result));
    vulkan_refuse(device, "the device was lost in %s", call);
    device->trouble.kind = GPU_LOST;
    return false;
}
