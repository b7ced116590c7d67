#include "wgpu/adapters.h"

#include "wgpu/library.h"

#include <string.h>

bool wgpu_adapters_load(struct wgpu_adapters *adapters, struct error *error)
{
    return wgpu_library_load(&adapters->api, error);
}

bool wgpu_adapters_find(struct wgpu_adapters *adapters, const char *api, struct error *error)
{
    const struct {
        const char *api;
        WGPUInstanceBackend bit;
        const char *need;
    } backends[] = {
        {"vulkan", WGPUInstanceBackend_Vulkan, "it leaves out drivers that lack what WebGPU needs"},
        {"metal", WGPUInstanceBackend_Metal, "Metal needs macOS"},
        {"d3d12", WGPUInstanceBackend_DX12, "Direct3D 12 needs Windows 10 or later"},
        {"gl", WGPUInstanceBackend_GL, "it needs a driver for OpenGL, and on Linux libegl1"},
    };
    size_t row = 0;
    while (row < ARRAY_LENGTH(backends) && strcmp(backends[row].api, api) != 0)
        row++;
    if (row == ARRAY_LENGTH(backends))
        return FAIL(error, ERROR_NO_ADAPTER, "wgpu has no back end for %s", api);

    const struct webgpu_api *wgpu = &adapters->api;
    const WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                       .backends = backends[row].bit};
    adapters->instance =
        wgpu->CreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    const size_t count = wgpu->InstanceEnumerateAdapters(adapters->instance, NULL, NULL);
    /* The second call is not told the size of the array, and a GPU may be plugged in between. */
    enum { SPARE_ROOM = 16 };
    adapters->handles = arena_alloc(&adapters->arena, count + SPARE_ROOM, sizeof(WGPUAdapter));
    adapters->count = wgpu->InstanceEnumerateAdapters(adapters->instance, NULL, adapters->handles);
    adapters->items = arena_alloc(&adapters->arena, adapters->count, sizeof *adapters->items);
    for (size_t i = 0; i < adapters->count; i++)
        if (!webgpu_adapter_init(&adapters->items[i], wgpu, adapters->handles[i], &adapters->arena,
                                 error))
            return false;
    return adapters->count ||
           FAIL(error, ERROR_NO_ADAPTER, "wgpu found no %s adapter; %s", api, backends[row].need);
}

void wgpu_adapters_finish(struct wgpu_adapters *adapters)
{
    for (size_t i = 0; i < adapters->count; i++)
        adapters->api.AdapterRelease(adapters->handles[i]);
    if (adapters->instance)
        adapters->api.InstanceRelease(adapters->instance);
    arena_finish(&adapters->arena);
}
