#include "describe/stated.h"

#include "describe/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DISPUTED UINT64_MAX

static const struct vulkan_limit {
    const char *name;
    enum limit limit;
    bool per_axis;
} vulkan_limits[] = {
    {"maxComputeWorkGroupInvocations", LIMIT_INVOCATIONS, false},
    {"maxComputeWorkGroupSize", LIMIT_LOCAL_SIZE, true},
    {"maxComputeWorkGroupCount", LIMIT_WORKGROUPS, true},
    {"maxComputeSharedMemorySize", LIMIT_SHARED_BYTES, false},
    {"subgroupSize", LIMIT_SUBGROUP_SIZE, false},
    {"maxMemoryAllocationSize", LIMIT_ALLOCATION_BYTES, false},
    {"maxBufferSize", LIMIT_BUFFER_BYTES, false},
    {"maxStorageBufferRange", LIMIT_STORAGE_RANGE_BYTES, false},
};

void stated_add(struct stated *stated, enum limit limit, uint64_t value)
{
    uint64_t *held = &stated->values[limit];
    if (value)
        *held = !*held || *held == value ? value : DISPUTED;
}

/* The number at `text`, in decimal or after 0x, if `after` follows it; or 0. */
static uint64_t number_before(const char *text, char after)
{
    if (!text || !isdigit((unsigned char)*text))
        return 0;
    char *end;
    const uint64_t value = strtoull(text, &end, text[1] == 'x' ? 16 : 10);
    return end[strspn(end, " \t")] == after ? value : 0;
}

/* The value after the "=" at `at`; 0 where it may have been cut, or wrapped onto the next line. */
static uint64_t assigned_value(const char *at)
{
    at = scan_literal(at, " = ");
    const uint64_t value = number_before(at, '\n');
    if (!value)
        return 0;
    const char *next = strchr(at, '\n') + 1;
    const size_t digits = strspn(next, "0123456789abcdef");
    return digits && (next[digits] == '\n' || !next[digits]) ? 0 : value;
}

/* Each of the three lines after `at` ends in a number, and holds no key. */
static void add_axes(struct stated *stated, enum limit limit, const char *at)
{
    uint64_t values[3];
    for (size_t axis = 0; axis < 3; axis++) {
        at = skip_spaces(at);
        const struct span line = span_trimmed((struct span){at, at + strcspn(at, "=\n")});
        const char *word = line.end;
        while (word > line.start && !isspace((unsigned char)word[-1]))
            word--;
        if (!(values[axis] = number_before(word, '\n')))
            return;
        at = line.end;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        stated_add(stated, limit + axis, values[axis]);
}

void stated_add_line(struct stated *stated, const char *at)
{
    for (size_t i = 0; i < ARRAY_LENGTH(vulkan_limits); i++) {
        const struct vulkan_limit *row = &vulkan_limits[i];
        const char *end = *at == *row->name ? scan_literal(at, row->name) : NULL;
        if (!end)
            continue;
        uint32_t axis = 0;
        const char *list = scan_literal(end, ": count = 3");
        const char *element = scan_literal(scan_number(scan_literal(end, "["), &axis), "]");
        if (!row->per_axis)
            stated_add(stated, row->limit, assigned_value(end));
        else if (list)
            add_axes(stated, row->limit, list);
        else if (element && axis < 3)
            stated_add(stated, row->limit + axis, assigned_value(element));
    }
}

/* gpuinfo writes many numbers as strings. */
static uint64_t number_of(const cJSON *node)
{
    if (!cJSON_IsNumber(node))
        return number_before(cJSON_GetStringValue(node), '\0');
    const double value = node->valuedouble;
    return value >= 0 && value <= (double)JSON_MAX_INTEGER ? (uint64_t)value : 0;
}

static void add_member(struct stated *stated, const char *name, const cJSON *value)
{
    for (size_t i = 0; name && i < ARRAY_LENGTH(vulkan_limits); i++) {
        const struct vulkan_limit *row = &vulkan_limits[i];
        if (strcmp(name, row->name) != 0)
            continue;
        for (unsigned axis = 0; axis < (row->per_axis ? 3U : 1U); axis++)
            stated_add(stated, row->limit + axis,
                       number_of(row->per_axis ? cJSON_GetArrayItem(value, (int)axis) : value));
    }
}

void stated_add_json(struct stated *stated, const cJSON *object)
{
    add_member(stated, cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, "name")),
               cJSON_GetObjectItemCaseSensitive(object, "value"));
    for (const cJSON *item = object->child; item; item = item->next) {
        add_member(stated, item->string, item);
        stated_add_json(stated, item);
    }
}

static uint32_t value_of(const struct stated *stated, enum limit limit)
{
    return stated->values[limit] <= UINT32_MAX ? (uint32_t)stated->values[limit] : 0;
}

struct advertised stated_advertised(const struct stated *stated, struct arena *arena)
{
    struct advertised advertised = {
        .max_invocations = value_of(stated, LIMIT_INVOCATIONS),
        .max_shared_bytes = value_of(stated, LIMIT_SHARED_BYTES),
        .subgroup_size = value_of(stated, LIMIT_SUBGROUP_SIZE),
        .max_storage_range_bytes = value_of(stated, LIMIT_STORAGE_RANGE_BYTES),
        .unified_memory =
            value_of(stated, LIMIT_UNIFIED_MEMORY) == 1 ? TRISTATE_YES : TRISTATE_UNKNOWN,
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        advertised.max_local_size[axis] = value_of(stated, LIMIT_LOCAL_SIZE + axis);
        advertised.max_workgroups[axis] = value_of(stated, LIMIT_WORKGROUPS + axis);
    }
    const uint32_t version = value_of(stated, LIMIT_API_VERSION);
    if (version)
        advertised.api_version = arena_format(arena, "%u.%u.%u", version >> 22 & 0x7f,
                                              version >> 12 & 0x3ff, version & 0xfff);
    /* A buffer must fit in one allocation. */
    const uint64_t allocation = stated->values[LIMIT_ALLOCATION_BYTES];
    const uint64_t buffer = stated->values[LIMIT_BUFFER_BYTES];
    if (allocation <= JSON_MAX_INTEGER)
        advertised.max_buffer_bytes = buffer ? MINIMUM(allocation, buffer) : allocation;
    return advertised;
}
