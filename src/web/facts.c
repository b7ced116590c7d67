#include "web/backend.h"

#include "report/browser.h"

#include <stdlib.h>
#include <string.h>

/* A browser gives an empty string for what it keeps to itself. */
static const char *told_text(const struct json *told, const char *key, struct arena *arena)
{
    const char *text = json_string(told, key, arena);
    return text && *text ? text : NULL;
}

static bool told_flag(const struct json *told, const char *key)
{
    bool flag = false;
    json_boolean(told, key, &flag);
    return flag;
}

static uint64_t told_bytes(const struct json *told, const char *key)
{
    uint64_t bytes = 0;
    json_integer(told, key, JSON_MAX_INTEGER, &bytes);
    return bytes;
}

static const char *name_of(const struct json *told, struct arena *arena)
{
    const char *vendor = told_text(told, "vendor", arena);
    const char *name = told_text(told, "description", arena);
    if (!name)
        name = browser_adapter_name(vendor, told_text(told, "architecture", arena), arena);
    return name ? name : vendor;
}

struct runtime_facts browser_facts(const struct json *told, struct arena *arena)
{
    const char *device = told_text(told, "device", arena);
    return (struct runtime_facts){
        .runtime = told_text(told, "runtime", arena),
        .api = BROWSER_API,
        .os = told_text(told, "os", arena),
        .name = name_of(told, arena),
        .vendor_id = browser_vendor_id(told_text(told, "vendor", arena)).value,
        .device_id =
            device && strncmp(device, "0x", 2) == 0 ? (uint32_t)strtoul(device, NULL, 16) : 0,
        .type = told_flag(told, "isFallbackAdapter") ? ADAPTER_CPU : ADAPTER_TYPE_UNKNOWN,
        .max_invocations = json_uint32(told, "maxComputeInvocationsPerWorkgroup"),
        .max_local_size = {json_uint32(told, "maxComputeWorkgroupSizeX"),
                           json_uint32(told, "maxComputeWorkgroupSizeY"),
                           json_uint32(told, "maxComputeWorkgroupSizeZ")},
        .max_workgroups = json_uint32(told, "maxComputeWorkgroupsPerDimension"),
        .max_shared_bytes = json_uint32(told, "maxComputeWorkgroupStorageSize"),
        .max_buffer_bytes = told_bytes(told, "maxBufferSize"),
        .max_storage_binding_bytes = told_bytes(told, "maxStorageBufferBindingSize"),
        .min_subgroup_size = json_uint32(told, "subgroupMinSize"),
        .max_subgroup_size = json_uint32(told, "subgroupMaxSize"),
        .timestamps = told_flag(told, "timestamp-query"),
        .subgroups = told_flag(told, "subgroups"),
        .f16 = told_flag(told, "shader-f16"),
        .packed_dot = told_flag(told, "packedDot"),
    };
}

struct adapter browser_adapter(const struct runtime_facts *facts, struct arena *arena)
{
    struct adapter adapter = runtime_adapter(facts, arena);
    adapter.identity.driver_name = adapter.identity.name;
    return adapter;
}
