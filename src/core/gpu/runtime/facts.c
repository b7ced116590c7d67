#include "gpu/runtime/facts.h"

#include "report/driver.h"

#include <string.h>

static bool api_is(const struct runtime_facts *facts, const char *api)
{
    return strcmp(facts->api, api) == 0;
}

/* wgpu puts "?" for text that a Vulkan driver did not give. */
static const char *told(const char *text, struct arena *arena)
{
    return text && *text && strcmp(text, "?") != 0 ? arena_string(arena, text) : NULL;
}

/* Vulkan always has IDs, and zero is one. Elsewhere zero stands for none. */
static struct optional_id id_of(const struct runtime_facts *facts, uint32_t value)
{
    return (struct optional_id){value || api_is(facts, "vulkan"), value};
}

static void describe_driver(const struct runtime_facts *facts, struct identity *identity,
                            struct arena *arena)
{
    identity->driver_name = told(facts->driver, arena);
    identity->driver_info = told(facts->driver_info, arena);
    /* Metal is part of the system, and drivers that translate to it depend on the system too. */
    if (!facts->os && (api_is(facts, "metal") || strcmp(identity->os, "macos") == 0 ||
                       driver_is(identity, DRIVER_DOZEN)))
        identity->os_version = host_system_version(arena);
    identity_decode_wgpu_driver(identity, arena);
}

static enum tristate unified_memory(enum adapter_type type)
{
    if (type == ADAPTER_INTEGRATED || type == ADAPTER_CPU)
        return TRISTATE_YES;
    return type == ADAPTER_DISCRETE ? TRISTATE_NO : TRISTATE_UNKNOWN;
}

static uint32_t numeric_features(const struct runtime_facts *facts)
{
    return (facts->f16 ? GPU_FLOAT16 | GPU_STORAGE_16 | GPU_SUBGROUP_NARROW : 0U) |
           (facts->packed_dot ? GPU_DOT : 0U);
}

static struct advertised advertised_of(const struct runtime_facts *facts)
{
    /* wgpu's word for "no limit" is more than a report can hold. */
    const uint64_t most_bytes = (uint64_t)1 << 52;
    const bool one_size = facts->subgroups && facts->min_subgroup_size == facts->max_subgroup_size;
    struct advertised advertised = {
        .max_invocations = facts->max_invocations,
        .max_shared_bytes = facts->max_shared_bytes,
        .subgroup_size = one_size ? facts->min_subgroup_size : 0,
        .max_buffer_bytes = MINIMUM(facts->max_buffer_bytes, most_bytes),
        .max_storage_range_bytes = (uint32_t)MINIMUM(facts->max_storage_binding_bytes, UINT32_MAX),
        .unified_memory = unified_memory(facts->type),
    };
    for (int axis = 0; axis < 3; axis++) {
        advertised.max_local_size[axis] = facts->max_local_size[axis];
        advertised.max_workgroups[axis] = facts->max_workgroups;
    }
    gpu_numeric_advertise(numeric_features(facts), &advertised);
    return advertised;
}

struct adapter runtime_adapter(const struct runtime_facts *facts, struct arena *arena)
{
    const char *name = told(facts->name, arena);
    struct adapter adapter = {
        .identity = {.runtime = arena_string(arena, facts->runtime),
                     .api = arena_string(arena, facts->api),
                     .name = name ? name : "unnamed adapter",
                     .vendor_id = id_of(facts, facts->vendor_id),
                     .device_id = id_of(facts, facts->device_id),
                     .type = facts->type,
                     .os = facts->os ? arena_string(arena, facts->os) : host_system_name()},
        .advertised = advertised_of(facts),
    };
    describe_driver(facts, &adapter.identity, arena);
    if (facts->type == ADAPTER_CPU || facts->type == ADAPTER_INTEGRATED)
        adapter.local.removable = TRISTATE_NO;
    if (facts->type == ADAPTER_CPU)
        adapter.local.headless = TRISTATE_YES;
    return adapter;
}

struct gpu_features runtime_features(const struct runtime_facts *facts)
{
    const uint32_t classes = GPU_SUBGROUP_BASIC | GPU_SUBGROUP_VOTE | GPU_SUBGROUP_ARITHMETIC |
                             GPU_SUBGROUP_BALLOT | GPU_SUBGROUP_SHUFFLE |
                             GPU_SUBGROUP_SHUFFLE_RELATIVE | GPU_SUBGROUP_QUAD;
    return (struct gpu_features){
        .wgsl = true,
        .zero_initialize_shared = true,
        .subgroup_classes = facts->subgroups ? classes : 0,
        .timestamp_bits = facts->timestamps ? 64 : 0,
        .numeric.offered = numeric_features(facts),
    };
}

const char *runtime_obstacle(const struct runtime_facts *facts)
{
    if (facts->max_invocations && facts->max_workgroups && facts->max_storage_binding_bytes)
        return NULL;
    return "the runtime offers no compute shaders on it; try another API";
}
