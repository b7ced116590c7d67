/* neighbours CACHE_FOLDER TRAIT
 *
 * A program that has its own volk, cJSON, generated table and locale, and uses the library among
 * them. It fails if the library has disturbed one of those. */
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include "gputraits_table.h"

#include <gputraits/vulkan.h>

#include <cJSON.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_1}};
    VkInstance instance;
    VkPhysicalDevice adapter;
    if (argc != 3 || !setlocale(LC_ALL, "") || volkInitialize() != VK_SUCCESS ||
        vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return 2;
    volkLoadInstance(instance);
    if (vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter) < 0)
        return 2;
    const PFN_vkQueueSubmit submit = vkQueueSubmit;
    cJSON *settings = cJSON_Parse("{\"name\": \"Example GPU\"}");

    struct gputraits *traits =
        gputraits_open_vulkan(vkGetInstanceProcAddr, instance, VK_API_VERSION_1_1, adapter,
                              &(struct gputraits_options){.cache_folder = argv[1]});
    const struct gputraits_result result = gputraits_ask(traits, argv[2]);
    gputraits_close(traits);

    const struct gputraits_adapter unheard_of = {
        .api = "vulkan", .name = cJSON_GetStringValue(cJSON_GetObjectItem(settings, "name"))};
    const bool undisturbed =
        vkQueueSubmit == submit && volkGetLoadedDevice() == VK_NULL_HANDLE &&
        strcmp(unheard_of.name, "Example GPU") == 0 &&
        gputraits_lookup(&unheard_of, GPUTRAITS_GRID_BARRIER) == GPUTRAITS_UNKNOWN;
    printf("%s %.1f %s\n", gputraits_answer_name(result.answer), result.value,
           result.probed ? "probed" : "cached");
    cJSON_Delete(settings);
    vkDestroyInstance(instance, NULL);
    return !undisturbed;
}
