#include "text/json_read.h"

#include "text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool json_ok(const struct json *any)
{
    return any->error->code == ERROR_NONE;
}

static const char *path_of(const struct json *at, struct arena *arena)
{
    if (!at->parent)
        return "";
    const char *parent = path_of(at->parent, arena);
    return at->key ? arena_format(arena, "%s%s%.80s", parent, *parent ? "." : "", at->key)
                   : arena_format(arena, "%s[%zu]", parent, at->index);
}

void json_fail(const struct json *at, const char *key, const char *format, ...)
{
    if (!json_ok(at))
        return;
    *at->error = (struct error){.code = ERROR_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(at->error->message, sizeof at->error->message, format, arguments);
    va_end(arguments);
    struct arena arena = {0};
    const struct json member = {.parent = at, .key = key};
    const char *path = path_of(key ? &member : at, &arena);
    if (*path)
        error_prefix(at->error, "%s", path);
    arena_finish(&arena);
}

static const char *type_name(int type)
{
    return type & JSON_BOOLEAN  ? "true or false"
           : type & JSON_NUMBER ? "a number"
           : type & JSON_STRING ? "a string"
           : type & JSON_ARRAY  ? "an array"
           : type & JSON_OBJECT ? "an object"
                                : "null";
}

static void fail_type(struct json at, enum json_type type)
{
    json_fail(&at, NULL, "expected %s, found %s", type_name((int)type), type_name(at.node->type));
}

static inline struct json typed(struct json at, enum json_type type)
{
    if (at.node && !(at.node->type & (int)type))
        fail_type(at, type);
    if (!json_ok(&at))
        at.node = NULL;
    return at;
}

struct json json_root(const cJSON *document, enum json_type type, struct error *error)
{
    error->code = ERROR_NONE;
    return typed((struct json){.node = document, .error = error}, type);
}

struct json json_member(const struct json *object, const char *key, enum json_type type)
{
    if (!key)
        return typed(*object, type);
    const cJSON *node = cJSON_IsObject(object->node) ? object->node->child : NULL;
    while (node && (node->string[0] != key[0] || strcmp(node->string, key) != 0))
        node = node->next;
    if (node && node->type == cJSON_NULL)
        node = NULL;
    return typed((struct json){node, object, key, 0, object->error}, type);
}

struct json json_required(const struct json *object, const char *key, enum json_type type)
{
    const struct json member = json_member(object, key, type);
    if (!member.node)
        json_fail(&member, NULL, "missing");
    return member;
}

bool json_next(const struct json *container, struct json *item, enum json_type type)
{
    if (!container->node)
        return false;
    const cJSON *node = item->node ? item->node->next : container->node->child;
    const size_t index = item->node ? item->index + 1 : 0;
    *item = typed(
        (struct json){node, container, node ? node->string : NULL, index, container->error}, type);
    return item->node != NULL;
}

/* "a, b, c", without the null ones. */
static const char *list_names(const char *const *names, size_t count, struct arena *arena)
{
    const char *list = "";
    for (size_t i = 0; i < count; i++)
        if (names[i])
            list = arena_format(arena, "%s%s%s", list, *list ? ", " : "", names[i]);
    return list;
}

void json_allow_keys(const struct json *object, const char *const *keys)
{
    size_t count = 0;
    while (keys[count])
        count++;
    struct arena arena = {0};
    for (struct json member = {0}; json_next(object, &member, JSON_ANY);)
        if (name_index(keys, count, member.key) < 0)
            json_fail(&member, NULL, "unknown key; expected one of %s",
                      list_names(keys, count, &arena));
    arena_finish(&arena);
}

const char *json_string(const struct json *at, const char *key, struct arena *arena)
{
    const cJSON *node = json_member(at, key, JSON_STRING).node;
    return node ? arena_string(arena, node->valuestring) : NULL;
}

bool json_boolean(const struct json *at, const char *key, bool *value)
{
    const cJSON *node = json_member(at, key, JSON_BOOLEAN).node;
    if (node)
        *value = cJSON_IsTrue(node);
    return node != NULL;
}

bool json_number(const struct json *at, const char *key, double *value)
{
    const cJSON *node = json_member(at, key, JSON_NUMBER).node;
    if (node)
        *value = node->valuedouble;
    return node != NULL;
}

bool json_integer(const struct json *at, const char *key, uint64_t maximum, uint64_t *value)
{
    double number;
    if (!json_number(at, key, &number))
        return false;
    maximum = MINIMUM(maximum, JSON_MAX_INTEGER);
    if (number < 0 || number > (double)maximum || number != floor(number)) {
        json_fail(at, key, "expected a whole number from 0 to %" PRIu64 ", found %.15g", maximum,
                  number);
        return false;
    }
    *value = (uint64_t)number;
    return true;
}

uint32_t json_uint32(const struct json *at, const char *key)
{
    uint64_t value = 0;
    json_integer(at, key, UINT32_MAX, &value);
    return (uint32_t)value;
}

int json_choice(const struct json *at, const char *key, const char *const *names, size_t count,
                int absent)
{
    const cJSON *node = json_member(at, key, JSON_STRING).node;
    if (!node)
        return absent;
    const int index = name_index(names, count, node->valuestring);
    if (index >= 0)
        return index;
    struct arena arena = {0};
    json_fail(at, key, "expected one of %s, found \"%.80s\"", list_names(names, count, &arena),
              node->valuestring);
    arena_finish(&arena);
    return absent;
}
