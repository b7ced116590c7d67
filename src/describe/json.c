/* `vulkaninfo --json`, as a profile or in the older layout, and reports of vulkan.gpuinfo.org. */
#include "describe/reader.h"

#include "base/alloc.h"
#include "describe/unwrap.h"
#include "describe/vulkan_names.h"
#include "text/json_read.h"
#include "text/paste.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Stands for a string that could not be unwrapped, which matters only if it is used. */
static const char doubtful[] = "\xef\xbf\xbc";

/* The closing quote of the string that opens at `at`, or the end of the text. */
static const char *string_end(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        if (*at == '\\' && at[1])
            at += 1 + (at[1] == '\n' && at[2]);
    return at;
}

static const char *object_end(const char *at, bool *names_device)
{
    for (size_t depth = 0; *at; at += *at != '\0') {
        if (*at == '"') {
            *names_device = *names_device || scan_literal(at, "\"deviceName\"");
            at = string_end(at);
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth == 0) {
            return at + 1;
        }
    }
    return at;
}

/* Where JSON was written on one line, the breaks around a string show how it was wrapped. */
static struct span surroundings(struct span object, struct span string)
{
    enum { REACH = 400 };
    if (object.start[1] == '\n')
        return string;
    return (struct span){string.start - MINIMUM(REACH, string.start - object.start),
                         string.end + MINIMUM(REACH, object.end - string.end)};
}

static char *put_string(const char *text, struct span object, struct span string, char *out)
{
    const size_t length = (size_t)(string.end - string.start);
    const bool is_word = !memchr(string.start, ' ', length) &&
                         (memchr(string.start, '_', length) ||
                          islower((unsigned char)*skip_spaces(string.start + 1)));
    const bool is_key = *skip_spaces(string.end) == ':';
    if (!memchr(string.start, '\n', length) || is_key || is_word) {
        for (const char *at = string.start; at < string.end; at++)
            if (*at != '\n')
                *out++ = *at;
        return out;
    }
    struct arena arena = {0};
    const char *joined = unwrap(text, surroundings(object, string), string, &arena);
    joined = joined ? joined : arena_format(&arena, "\"%s\"", doubtful);
    for (; *joined; joined++)
        *out++ = *joined;
    arena_finish(&arena);
    return out;
}

/* What stands before a brace that ends its line, and so may be a log's prefix. */
static struct span prefix_of(const char *text, const char *brace)
{
    return span_trimmed((struct span){brace[1] == '\n' ? line_start(text, brace) : brace, brace});
}

/* If a line ends at `at`, returns how much of the next line repeats the log's prefix. */
static size_t prefix_after(struct span *prefix, const char *at)
{
    size_t length = (size_t)(prefix->end - prefix->start);
    const size_t repeated = *at == '\n' ? paste_prefix_length(at + 1, prefix->start, &length) : 0;
    prefix->end = prefix->start + length;
    return repeated;
}

/* Parses the object, after removing a log's prefixes and any breaks within strings and numbers. */
static cJSON *parse_wrapped(const char *text, struct span object, struct error *error)
{
    char *copy = alloc_resize(NULL, (size_t)(object.end - object.start), 2), *out = copy;
    struct span prefix = prefix_of(text, object.start);
    for (const char *at = object.start; at < object.end; at++) {
        const char *close = *at == '"' ? string_end(at) : NULL;
        const size_t prefixed = prefix_after(&prefix, at);
        if (close && !*close)
            break;
        if (close) {
            out = put_string(text, object, (struct span){at, close + 1}, out);
            at = close;
        } else if (prefixed) {
            *out++ = *at;
            at += prefixed;
        } else if (*at != '\n' || !(is_word_character(at[-1]) || strchr(".+-", at[-1])) ||
                   strchr(" \t}]", at[1])) {
            *out++ = *at;
        }
    }
    cJSON *document = json_parse(copy, (size_t)(out - copy), error);
    free(copy);
    return document;
}

static const char *read_text(const struct json *object, const char *key, struct arena *arena)
{
    const char *text = json_string(object, key, arena);
    if (text && strcmp(text, doubtful) == 0)
        json_fail(object, key, "%s", unwrap_doubt);
    /* A driver's string ends at its first zero, which the parser gives as U+FFFD. */
    const char *zero = text ? strstr(text, "\xef\xbf\xbd") : NULL;
    if (zero)
        text = span_copy((struct span){text, zero}, arena);
    return text && *text ? text : NULL;
}

/* Numbers come as strings too, and enumerations as numbers. Empty where absent. */
static const char *read_word(const struct json *object, const char *key, struct arena *arena)
{
    if (cJSON_IsNumber(json_member(object, key, JSON_ANY).node))
        return arena_format(arena, "%u", json_uint32(object, key));
    const char *text = read_text(object, key, arena);
    return text ? text : "";
}

static struct optional_id read_id(const struct json *object, const char *key, struct arena *arena)
{
    const char *text = read_word(object, key, arena);
    uint32_t value = 0;
    const char *end = scan_number(text, &value);
    if (*text && (!end || *end))
        json_fail(object, key, "expected a 32-bit number");
    return (struct optional_id){end != NULL, value};
}

/* `key` is the member that holds the value of the property `name`. */
static void read_driver_property(const struct json *object, const char *name, const char *key,
                                 struct identity *identity, struct arena *arena)
{
    if (strcmp(name, "driverID") == 0 && !identity->driver_id.known)
        identity->driver_id = vulkan_driver_id(read_word(object, key, arena));
    if (strcmp(name, "driverName") == 0 && !identity->driver_name)
        identity->driver_name = read_text(object, key, arena);
    if (strcmp(name, "driverInfo") == 0 && !identity->driver_info)
        identity->driver_info = read_text(object, key, arena);
}

/*
 * The driver's properties may be in a structure of Vulkan 1.2, in one of the extension, or in a
 * list of names and values.
 */
static void find_driver(const struct json *at, struct identity *identity, struct arena *arena)
{
    const cJSON *name = json_member(at, "name", JSON_ANY).node;
    if (cJSON_IsString(name))
        read_driver_property(at, name->valuestring, "value", identity, arena);
    for (struct json item = {0}; json_next(at, &item, JSON_ANY);) {
        if (item.node->child)
            find_driver(&item, identity, arena);
        else if (item.key)
            read_driver_property(at, item.key, item.key, identity, arena);
    }
}

static const char *read_os(const struct json *report)
{
    static const char *const types[] = {"windows", "linux", "android", "macos"};
    static const char *const names[][2] = {
        {"windows", "windows"}, {"android", "android"}, {"osx", "macos"},    {"macos", "macos"},
        {"linux", "linux"},     {"ubuntu", "linux"},    {"debian", "linux"}, {"arch", "linux"},
        {"fedora", "linux"},    {"manjaro", "linux"},   {"gentoo", "linux"}, {"suse", "linux"},
    };
    const struct json environment = json_member(report, "environment", JSON_ANY);
    const cJSON *type = json_member(&environment, "ostype", JSON_ANY).node;
    const cJSON *name = json_member(&environment, "name", JSON_ANY).node;
    for (size_t i = 0; cJSON_IsString(name) && i < ARRAY_LENGTH(names); i++)
        if (strstr(name->valuestring, names[i][0]))
            return names[i][1];
    const bool typed = cJSON_IsNumber(type) && (size_t)type->valueint < ARRAY_LENGTH(types);
    return typed ? types[type->valueint] : NULL;
}

/* Finds each object that has a device's core properties. Its other properties are beside them. */
static void find_devices(struct reader *reader, const struct json *at)
{
    struct arena *arena = reader->arena;
    struct json core = json_member(at, "VkPhysicalDeviceProperties", JSON_ANY);
    if (!core.node)
        core = json_member(at, "properties", JSON_ANY);
    if (!core.node)
        core = json_member(at, "deviceproperties", JSON_ANY);
    if (!json_member(&core, "deviceName", JSON_ANY).node) {
        for (struct json item = {0}; json_next(at, &item, JSON_ANY);)
            if (item.node->child)
                find_devices(reader, &item);
        return;
    }
    struct identity identity = {
        .api = "vulkan",
        .name = read_text(&core, "deviceName", arena),
        .vendor_id = read_id(&core, "vendorID", arena),
        .device_id = read_id(&core, "deviceID", arena),
        .type = vulkan_device_type(read_word(&core, "deviceType", arena)),
        .os = read_os(at),
    };
    find_driver(at, &identity, arena);
    identity_decode_version(&identity, read_id(&core, "driverVersion", arena), arena);
    struct stated stated = {0};
    stated_add_json(&stated, at->node);
    if (cJSON_IsNumber(json_member(&core, "apiVersion", JSON_ANY).node))
        stated_add(&stated, LIMIT_API_VERSION, json_uint32(&core, "apiVersion"));
    reader_add(reader, &identity, &stated, (struct optional_id){0});
}

const char *read_json(struct reader *reader, const char *at)
{
    if (at < reader->json_end)
        return NULL;
    struct span prefix = prefix_of(reader->text, at);
    const size_t prefixed = prefix_after(&prefix, at + 1);
    if (*skip_spaces(at + 1 + (prefixed ? 1 + prefixed : 0)) != '"')
        return NULL;
    bool names_device = false;
    reader->json_end = object_end(at, &names_device);
    /* A log in JSON may quote the other formats. */
    if (!names_device)
        return NULL;
    struct error error;
    cJSON *document = parse_wrapped(reader->text, (struct span){at, reader->json_end}, &error);
    if (!document) {
        reader_fail(reader, at,
                    arena_format(reader->arena, "in the JSON that starts here: %s", error.message));
        return reader->json_end;
    }
    const struct json root = json_root(document, JSON_OBJECT, reader->error);
    find_devices(reader, &root);
    cJSON_Delete(document);
    return reader->json_end;
}
