#include "report/report_json.h"

#include "report/names.h"

#include <string.h>

static void write_id(struct json_writer *writer, const char *key, struct optional_id id)
{
    if (id.known)
        json_write_integer(writer, key, id.value);
}

static struct optional_id read_id(const struct json *object, const char *key)
{
    uint64_t value = 0;
    const bool known = json_integer(object, key, UINT32_MAX, &value);
    return (struct optional_id){known, (uint32_t)value};
}

static void write_count(struct json_writer *writer, const char *key, uint64_t count)
{
    if (count)
        json_write_integer(writer, key, MINIMUM(count, JSON_MAX_INTEGER));
}

static void write_tristate(struct json_writer *writer, const char *key, enum tristate state)
{
    if (state == TRISTATE_UNKNOWN)
        json_write_string(writer, key, "unknown");
    else
        json_write_boolean(writer, key, state == TRISTATE_YES);
}

static enum tristate read_tristate(const struct json *object, const char *key)
{
    static const char *const names[] = {[TRISTATE_UNKNOWN] = "unknown"};
    if (cJSON_IsString(json_member(object, key, JSON_ANY).node))
        return (enum tristate)json_choice(object, key, names, 1, TRISTATE_UNKNOWN);
    bool value;
    if (!json_boolean(object, key, &value))
        return TRISTATE_UNKNOWN;
    return value ? TRISTATE_YES : TRISTATE_NO;
}

static void write_extent(struct json_writer *writer, const char *key, const uint32_t extent[3])
{
    if (!extent[0] && !extent[1] && !extent[2])
        return;
    json_begin_array(writer, key);
    for (size_t i = 0; i < 3; i++)
        json_write_integer(writer, NULL, extent[i]);
    json_end_array(writer);
}

static void read_extent(const struct json *object, const char *key, uint32_t extent[3])
{
    const struct json array = json_member(object, key, JSON_ARRAY);
    if (array.node && cJSON_GetArraySize(array.node) != 3)
        json_fail(&array, NULL, "expected three numbers");
    for (struct json item = {0}; json_next(&array, &item, JSON_NUMBER);)
        extent[item.index] = json_uint32(&item, NULL);
}

void identity_write(struct json_writer *writer, const char *key, const struct identity *identity)
{
    json_begin_object(writer, key);
    json_write_string(writer, "api", identity->api);
    json_write_redacted(writer, "name", identity->name);
    write_id(writer, "vendor_id", identity->vendor_id);
    write_id(writer, "device_id", identity->device_id);
    json_write_string(writer, "type", adapter_type_names[identity->type]);
    write_id(writer, "driver_id", identity->driver_id);
    json_write_redacted(writer, "driver_name", identity->driver_name);
    json_write_redacted(writer, "driver_info", identity->driver_info);
    json_write_redacted(writer, "driver_version", identity->driver_version);
    json_write_string(writer, "os", identity->os);
    json_write_redacted(writer, "os_version", identity->os_version);
    json_write_redacted(writer, "runtime", identity->runtime);
    json_end_object(writer);
}

void identity_read(const struct json *object, struct identity *identity, struct arena *arena)
{
    *identity = (struct identity){.api = json_string(object, "api", arena)};
    identity->name = json_string(object, "name", arena);
    identity->vendor_id = read_id(object, "vendor_id");
    identity->device_id = read_id(object, "device_id");
    identity->type = (enum adapter_type)json_choice(
        object, "type", adapter_type_names, ARRAY_LENGTH(adapter_type_names), ADAPTER_TYPE_UNKNOWN);
    identity->driver_id = read_id(object, "driver_id");
    identity->driver_name = json_string(object, "driver_name", arena);
    identity->driver_info = json_string(object, "driver_info", arena);
    identity->driver_version = json_string(object, "driver_version", arena);
    identity->os = json_string(object, "os", arena);
    identity->os_version = json_string(object, "os_version", arena);
    identity->runtime = json_string(object, "runtime", arena);
    if (identity->runtime && !identity->runtime[strspn(identity->runtime, " ")])
        json_fail(object, "runtime", "is blank; leave it out for direct Vulkan");
}

void adapter_write(struct json_writer *writer, const struct adapter *adapter,
                   enum adapter_detail detail, const char *label)
{
    identity_write(writer, "identity", &adapter->identity);

    const struct advertised *advertised = &adapter->advertised;
    json_begin_object(writer, "advertised");
    json_write_string(writer, "api_version", advertised->api_version);
    write_count(writer, "max_invocations", advertised->max_invocations);
    write_extent(writer, "max_local_size", advertised->max_local_size);
    write_extent(writer, "max_workgroups", advertised->max_workgroups);
    write_count(writer, "max_shared_bytes", advertised->max_shared_bytes);
    write_count(writer, "subgroup_size", advertised->subgroup_size);
    write_count(writer, "max_buffer_bytes", advertised->max_buffer_bytes);
    write_count(writer, "max_storage_range_bytes", advertised->max_storage_range_bytes);
    write_tristate(writer, "unified_memory", advertised->unified_memory);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (advertised->features[i] != TRISTATE_UNKNOWN)
            write_tristate(writer, feature_names[i], advertised->features[i]);
    json_end_object(writer);
    if (detail == ADAPTER_PUBLIC)
        return;

    const struct local *local = &adapter->local;
    json_begin_object(writer, "local");
    json_write_string(writer, "label", label);
    json_write_integer(writer, "index", local->index);
    json_write_boolean(writer, "default", local->is_default);
    write_tristate(writer, "headless", local->headless);
    write_tristate(writer, "removable", local->removable);
    write_count(writer, "memory_bytes", local->memory_bytes);
    write_count(writer, "memory_budget_bytes", local->memory_budget_bytes);
    json_write_string(writer, "pci_address", local->pci_address);
    if (detail == ADAPTER_PRIVATE)
        json_write_string(writer, "uuid", local->uuid);
    json_end_object(writer);
}

void adapter_read(const struct json *object, struct adapter *adapter, struct arena *arena)
{
    *adapter = (struct adapter){0};
    struct json part = json_required(object, "identity", JSON_OBJECT);
    json_required(&part, "api", JSON_STRING);
    json_required(&part, "name", JSON_STRING);
    identity_read(&part, &adapter->identity, arena);

    struct advertised *advertised = &adapter->advertised;
    part = json_member(object, "advertised", JSON_OBJECT);
    advertised->api_version = json_string(&part, "api_version", arena);
    advertised->max_invocations = json_uint32(&part, "max_invocations");
    read_extent(&part, "max_local_size", advertised->max_local_size);
    read_extent(&part, "max_workgroups", advertised->max_workgroups);
    advertised->max_shared_bytes = json_uint32(&part, "max_shared_bytes");
    advertised->subgroup_size = json_uint32(&part, "subgroup_size");
    json_integer(&part, "max_buffer_bytes", UINT64_MAX, &advertised->max_buffer_bytes);
    advertised->max_storage_range_bytes = json_uint32(&part, "max_storage_range_bytes");
    advertised->unified_memory = read_tristate(&part, "unified_memory");
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        advertised->features[i] = read_tristate(&part, feature_names[i]);

    struct local *local = &adapter->local;
    part = json_member(object, "local", JSON_OBJECT);
    const struct optional_id index = read_id(&part, "index");
    local->index = index.known ? index.value : (uint32_t)object->index;
    json_boolean(&part, "default", &local->is_default);
    local->headless = read_tristate(&part, "headless");
    local->removable = read_tristate(&part, "removable");
    json_integer(&part, "memory_bytes", UINT64_MAX, &local->memory_bytes);
    json_integer(&part, "memory_budget_bytes", UINT64_MAX, &local->memory_budget_bytes);
    local->pci_address = json_string(&part, "pci_address", arena);
    local->uuid = json_string(&part, "uuid", arena);
}
