/* The front for wgpu-native. */
#include "gpu/webgpu/webgpu.h"

#include "gputraits/webgpu.h"
#include "library/front.h"
#include "library/runtime.h"

struct given {
    webgpu_finder *find;
    void *library;
    WGPUAdapter adapter;
};

static bool describe(void *context, struct asker *asker, struct arena *arena, struct error *error)
{
    const struct given *given = context;
    if (!given->find || !given->adapter)
        return FAIL(error, ERROR_INPUT, "the function or the adapter is null");
    struct webgpu_api *api = arena_alloc(arena, 1, sizeof *api);
    struct webgpu_adapter *source = arena_alloc(arena, 1, sizeof *source);
    if (!webgpu_api_init(api, given->find, given->library, error) ||
        !webgpu_adapter_init(source, api, given->adapter, arena, error))
        return false;
    asker->backend = &webgpu_backend;
    asker->source = source;
    /* Only one of the two shader compilers for Direct3D 12 has subgroups, which tells them apart.
     */
    front_describe_runtime(asker, &source->adapter, source->facts.subgroups ? "subgroups" : "",
                           arena);
    return true;
}

struct gputraits *gputraits_open_webgpu(webgpu_finder *find, void *library, WGPUAdapter adapter,
                                        const struct gputraits_options *options)
{
    struct given given = {find, library, adapter};
    return front_open(describe, &given, options);
}
