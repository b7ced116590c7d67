#include "instance/instance.h"

#include "base/alloc.h"
#include "instance/vulkan_adapters.h"
#include "wgpu/adapters.h"

#include <stdlib.h>
#include <string.h>

struct gpu_instance {
    bool through_wgpu;
    struct wgpu_adapters wgpu;
    struct vulkan_adapters direct; /* beneath wgpu too, to see what alters its results */
};

static struct adapter *adapter_at(const struct gpu_instance *instance, size_t index)
{
    return instance->through_wgpu ? &instance->wgpu.items[index].adapter
                                  : &instance->direct.physicals[index].adapter;
}

struct gpu_instance *gpu_instance_create(const char *wgpu_api, struct error *error)
{
    struct gpu_instance *instance = alloc_zeroed(1, sizeof *instance);
    instance->through_wgpu = wgpu_api != NULL;
    const bool on_vulkan = !wgpu_api || strcmp(wgpu_api, "vulkan") == 0;
    if ((wgpu_api && !wgpu_adapters_load(&instance->wgpu, error)) ||
        (on_vulkan && !vulkan_adapters_init(&instance->direct, error)) ||
        (wgpu_api && !wgpu_adapters_find(&instance->wgpu, wgpu_api, error))) {
        gpu_instance_destroy(instance);
        return NULL;
    }
    for (uint32_t i = 0; i < gpu_adapter_count(instance); i++) {
        adapter_at(instance, i)->local.index = i;
        adapter_at(instance, i)->local.is_default = i == 0;
    }
    return instance;
}

void gpu_instance_destroy(struct gpu_instance *instance)
{
    if (!instance)
        return;
    wgpu_adapters_finish(&instance->wgpu);
    vulkan_adapters_finish(&instance->direct);
    free(instance);
}

size_t gpu_adapter_count(const struct gpu_instance *instance)
{
    return instance->through_wgpu ? instance->wgpu.count : instance->direct.physical_count;
}

const struct adapter *gpu_adapter_at(const struct gpu_instance *instance, size_t index)
{
    return adapter_at(instance, index);
}

static bool same_or_untold(const char *told, const char *actual)
{
    return !told || (actual && strcmp(told, actual) == 0);
}

/* The adapter as Vulkan has it, or another of the same model and driver; null on another API. */
static const struct vulkan_physical *physical_of(const struct gpu_instance *instance, size_t index)
{
    if (!instance->through_wgpu)
        return &instance->direct.physicals[index];
    const struct identity *wanted = &adapter_at(instance, index)->identity;
    for (size_t i = 0; i < instance->direct.physical_count; i++) {
        const struct identity *identity = &instance->direct.physicals[i].adapter.identity;
        if (same_or_untold(wanted->name, identity->name) &&
            same_or_untold(wanted->driver_name, identity->driver_name))
            return &instance->direct.physicals[i];
    }
    return NULL;
}

struct optional_id gpu_adapter_driver(const struct gpu_instance *instance, size_t index)
{
    const struct vulkan_physical *physical = physical_of(instance, index);
    return physical ? physical->adapter.identity.driver_id : (struct optional_id){0};
}

const char *const *gpu_adapter_layers(const struct gpu_instance *instance, size_t index)
{
    static const char *const none[] = {NULL};
    const struct vulkan_physical *physical = physical_of(instance, index);
    /* Layers belong to the instance, so any adapter's will do for one whose name wgpu changed. */
    if (!physical && instance->direct.physical_count)
        physical = instance->direct.physicals;
    return physical ? physical->layers : none;
}

struct gpu *gpu_adapter_open(struct gpu_instance *instance, size_t index,
                             const struct gpu_params *params, struct error *error)
{
    if (!instance->through_wgpu)
        return vulkan_open(&instance->direct.physicals[index], params, error);
    struct webgpu_adapter *source = &instance->wgpu.items[index];
    return gpu_create(&webgpu_backend, source, &source->adapter, params, error);
}
