/* first_launch_wgpu CACHE_FOLDER ADVICE
 *
 * Prints the answer for the first adapter of wgpu-native 27, as first_launch.c does for Vulkan.
 * Exits with 0 for yes, 1 for no, 3 for any other answer, 2 for a mistake in the arguments, and 4
 * if there is no adapter. Build it with
 *
 *     cc first_launch_wgpu.c -lwgpu_native $(pkg-config --cflags --libs gputraits)
 */
#include <wgpu.h>

#include <gputraits/webgpu.h>

#include <stdio.h>

static void take_adapter(WGPURequestAdapterStatus status, WGPUAdapter found, WGPUStringView message,
                         void *adapter, void *unused)
{
    (void)message, (void)unused;
    if (status == WGPURequestAdapterStatus_Success)
        *(WGPUAdapter *)adapter = found;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: first_launch_wgpu CACHE_FOLDER ADVICE\n", stderr);
        return 2;
    }
    WGPUInstance instance = wgpuCreateInstance(NULL);
    WGPUAdapter adapter = NULL;
    const WGPURequestAdapterCallbackInfo answer = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = take_adapter, .userdata1 = &adapter};
    wgpuInstanceRequestAdapter(instance, NULL, answer);
    if (!adapter) {
        fputs("first_launch_wgpu: wgpu found no adapter; install your GPU's driver\n", stderr);
        return 4;
    }

    const struct gputraits_options options = {.cache_folder = argv[1]};
    struct gputraits *traits =
        gputraits_open_webgpu(gputraits_find_linked_wgpu, NULL, adapter, &options);
    const struct gputraits_result result = gputraits_ask(traits, argv[2]);
    printf("%s: %s\n%s\n", argv[2], gputraits_answer_name(result.answer), result.reason);
    if (gputraits_close(traits)) {
        wgpuAdapterRelease(adapter);
        wgpuInstanceRelease(instance);
    }
    if (result.invalid)
        return 2;
    if (result.answer == GPUTRAITS_ANSWER_YES)
        return 0;
    return result.answer == GPUTRAITS_ANSWER_NO ? 1 : 3;
}
