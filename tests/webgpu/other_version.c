/* A library that tells a version of wgpu-native, and has none of its other functions. */
#include <stdint.h>

__attribute__((visibility("default"))) uint32_t wgpuGetVersion(void);

uint32_t wgpuGetVersion(void)
{
    return VERSION;
}
