/* first_launch CACHE_FOLDER ADVICE
 *
 * Prints the answer for the first Vulkan adapter. The first launch may probe, and later ones find
 * the answer in the cache. Exits with 0 for yes or a figure, 1 for no, 3 for unknown, 2 for a
 * mistake in the arguments, and 4 if there is no adapter. Build it with
 *
 *     cc first_launch.c -o first_launch $(pkg-config --cflags --libs gputraits vulkan)
 */
#include <gputraits/vulkan.h>

#include <signal.h>
#include <stdio.h>

#define API_VERSION VK_API_VERSION_1_3

static struct gputraits *volatile traits;

/* A program that a signal ends in mid-probe looks as if the probe had crashed it. */
static void quit(int signal_number)
{
    (void)signal_number;
    gputraits_cancel(traits); /* NOLINT: it is safe in a signal handler */
}

static VkInstance create_instance(void)
{
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = API_VERSION};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
#ifdef __APPLE__ /* The loader hides MoltenVK from a program that does not ask for it. */
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = (const char *[]){VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME};
#endif
    VkInstance instance;
    return vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS ? instance : VK_NULL_HANDLE;
}

static int print(const char *name, const struct gputraits_result *result)
{
    if (result->invalid) {
        fprintf(stderr, "first_launch: %s\n", result->reason);
        return 2;
    }
    printf("%s: %s", name, gputraits_answer_name(result->answer));
    if (result->answer >= GPUTRAITS_ANSWER_MEASURED)
        printf(" %.10g %s", result->value, result->unit);
    if (result->outlook)
        printf(", %s", result->outlook == GPUTRAITS_OUTLOOK_LIKELY ? "likely" : "unlikely");
    printf("\n%s\n", result->reason);
    if (result->answer == GPUTRAITS_ANSWER_UNKNOWN)
        return 3;
    return result->answer == GPUTRAITS_ANSWER_NO;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: first_launch CACHE_FOLDER ADVICE\n", stderr);
        return 2;
    }
    VkInstance instance = create_instance();
    VkPhysicalDevice adapter;
    uint32_t count = 1;
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, &adapter) < 0 || !count) {
        fputs("first_launch: no Vulkan adapter was found; install your GPU's driver\n", stderr);
        return 4;
    }

    const struct gputraits_options options = {.cache_folder = argv[1]};
    traits = gputraits_open_vulkan(vkGetInstanceProcAddr, instance, API_VERSION, adapter, &options);
    signal(SIGINT, quit);
    signal(SIGTERM, quit);
    const struct gputraits_result result = gputraits_ask(traits, argv[2]);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);

    const int status = print(argv[2], &result);
    fflush(stdout);
    if (gputraits_close(traits))
        vkDestroyInstance(instance, NULL);
    return status;
}
