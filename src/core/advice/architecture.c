#include "advice/architecture.h"

#include "report/names.h"

#include <stdlib.h>

/* "0x73a0", or "0x73a0-0x73ff". */
static struct id_range read_range(const struct json *item, struct arena *arena)
{
    const char *text = json_string(item, NULL, arena);
    char *rest;
    struct id_range range = {.first = (uint32_t)strtoul(text ? text : "", &rest, 16)};
    range.last = *rest == '-' ? (uint32_t)strtoul(rest + 1, &rest, 16) : range.first;
    if (*rest || !range.first || range.last < range.first)
        json_fail(item, NULL, "expected an ID above zero, or a range of them");
    return range;
}

static void read_architecture(const struct json *object, struct architecture *architecture,
                              struct arena *arena)
{
    JSON_ALLOW_KEYS(object, "id", "vendor_ids", "type", "device_ids", "names", "rest_of_vendor",
                    "risky", "source");
    json_required(object, "id", JSON_STRING);
    architecture->id = json_string(object, "id", arena);
    const struct json vendors = json_required(object, "vendor_ids", JSON_ARRAY);
    for (struct json item = {0}; json_next(&vendors, &item, JSON_STRING);) {
        if (item.index == ARCHITECTURE_MAX_VENDORS)
            json_fail(&vendors, NULL, "more than %d vendors", ARCHITECTURE_MAX_VENDORS);
        else
            architecture->vendors[architecture->vendor_count++] = read_range(&item, arena).first;
    }
    architecture->type = (enum adapter_type)json_choice(
        object, "type", adapter_type_names, ARRAY_LENGTH(adapter_type_names), ADAPTER_TYPE_UNKNOWN);
    const struct json devices = json_member(object, "device_ids", JSON_ARRAY);
    for (struct json item = {0}; json_next(&devices, &item, JSON_STRING);) {
        architecture->devices = arena_grow(arena, architecture->devices, architecture->device_count,
                                           sizeof *architecture->devices);
        architecture->devices[architecture->device_count++] = read_range(&item, arena);
    }
    const struct json names = json_member(object, "names", JSON_ARRAY);
    for (struct json item = {0}; json_next(&names, &item, JSON_STRING);)
        name_list_add(&architecture->names, key_fold(json_string(&item, NULL, arena), arena),
                      arena);
    json_boolean(object, "rest_of_vendor", &architecture->rest_of_vendor);
    json_boolean(object, "risky", &architecture->risky);
}

void architectures_read(const struct json *root, struct architecture_list *list,
                        struct arena *arena)
{
    *list = (struct architecture_list){
        .architectures = arena_alloc(arena, ARCHITECTURES_MAX, sizeof *list->architectures)};
    const struct json all = json_required(root, "architectures", JSON_ARRAY);
    for (struct json item = {0}; json_next(&all, &item, JSON_OBJECT);) {
        if (list->count == ARCHITECTURES_MAX) {
            json_fail(&all, NULL, "more than %d architectures", ARCHITECTURES_MAX);
            return;
        }
        struct architecture *architecture = &list->architectures[list->count];
        architecture->bit = (architecture_set)1 << list->count++;
        read_architecture(&item, architecture, arena);
    }
}

void architecture_write(struct json_writer *writer, const struct architecture *architecture)
{
    struct arena arena = {0};
    json_write_string(writer, "id", architecture->id);
    json_begin_array(writer, "vendor_ids");
    for (size_t i = 0; i < architecture->vendor_count; i++)
        json_write_string(writer, NULL, arena_format(&arena, "0x%x", architecture->vendors[i]));
    json_end_array(writer);
    json_write_string(writer, "type", adapter_type_names[architecture->type]);
    json_begin_array(writer, "device_ids");
    for (size_t i = 0; i < architecture->device_count; i++)
        json_write_string(writer, NULL,
                          arena_format(&arena, "0x%x-0x%x", architecture->devices[i].first,
                                       architecture->devices[i].last));
    json_end_array(writer);
    json_write_strings(writer, "names", architecture->names.names, architecture->names.count);
    json_write_boolean(writer, "rest_of_vendor", architecture->rest_of_vendor);
    json_write_boolean(writer, "risky", architecture->risky);
    arena_finish(&arena);
}

bool architecture_has_vendor(const struct architecture *architecture, uint32_t vendor)
{
    for (size_t i = 0; i < architecture->vendor_count; i++)
        if (architecture->vendors[i] == vendor)
            return true;
    return false;
}

enum clue { CLUE_TYPE, CLUE_DEVICE, CLUE_NAME, CLUE_VENDOR };

static bool fits(const struct architecture *architecture, const struct key *key,
                 enum adapter_type type, enum clue clue)
{
    /* A name can tell the architecture where the vendor is not known. */
    if (key->vendor ? !architecture_has_vendor(architecture, key->vendor) : clue != CLUE_NAME)
        return false;
    for (size_t i = 0; clue == CLUE_DEVICE && i < architecture->device_count; i++)
        if (key->device >= architecture->devices[i].first &&
            key->device <= architecture->devices[i].last)
            return true;
    for (size_t i = 0; clue == CLUE_NAME && *key->name && i < architecture->names.count; i++)
        if (key_name_matches(key, architecture->names.names[i]))
            return true;
    return (clue == CLUE_TYPE && type && type == architecture->type) ||
           (clue == CLUE_VENDOR && architecture->rest_of_vendor);
}

const struct architecture *architecture_of(const struct architecture_list *list,
                                           const struct key *key, enum adapter_type type)
{
    for (enum clue clue = CLUE_TYPE; clue <= CLUE_VENDOR; clue++)
        for (size_t i = 0; i < list->count; i++)
            if (fits(&list->architectures[i], key, type, clue))
                return &list->architectures[i];
    return NULL;
}
