/* Strict reading of JSON. cJSON is lenient in ways that would misread a file, so all parsing and
 * every typed access goes through here. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <cJSON.h>
#include <stdint.h>

/* A value costs about 100 bytes of memory, however short its text. */
enum { JSON_MAX_BYTES = 32 << 20, JSON_MAX_DEPTH = 32, JSON_MAX_VALUES = 2000000 };

/* Integers above this do not survive a double. */
#define JSON_MAX_INTEGER ((UINT64_C(1) << 53) - 1)

/* A document, for cJSON_Delete(), or null with ERROR_INPUT. Accepts a UTF-8 byte order mark, and
 * reads \u0000 as U+FFFD. Refuses trailing text, duplicate keys, invalid UTF-8, numbers out of
 * range, and input past the limits above. `text` needs no terminator. */
MUST_CHECK cJSON *json_parse(const char *text, size_t length, struct error *error);

/* The same, with a document that lasts as long as `arena`. Only this one is freed when memory
 * runs out in alloc_guard(), so the core uses it. */
MUST_CHECK const cJSON *json_parse_in(struct arena *arena, const char *text, size_t length,
                                      struct error *error);

enum json_type {
    JSON_BOOLEAN = cJSON_False | cJSON_True,
    JSON_NUMBER = cJSON_Number,
    JSON_STRING = cJSON_String,
    JSON_ARRAY = cJSON_Array,
    JSON_OBJECT = cJSON_Object,
    JSON_ANY = 0xff,
};

/* A place in a document, which must not outlive its parent.
 *
 * Errors are sticky: the first is kept, with the path of its field ("adapters[0].identity.name"),
 * and from then on everything reads as absent. So read on, and ask json_ok() once at the end. */
struct json {
    const cJSON *node; /* null where absent; a JSON null is absent too */
    const struct json *parent;
    const char *key; /* null in an array */
    size_t index;
    struct error *error;
};

/* Clears `error`. */
struct json json_root(const cJSON *document, enum json_type type, struct error *error);
bool json_ok(const struct json *any);

/* Records an error at a place, or at its member `key` if that is not null. */
PRINTF_LIKE(3, 4) void json_fail(const struct json *at, const char *key, const char *format, ...);

/* Keys are case-sensitive. A value of another type is an error. */
struct json json_member(const struct json *object, const char *key, enum json_type type);
struct json json_required(const struct json *object, const char *key, enum json_type type);

/* Steps through an array or object: `for (struct json item = {0}; json_next(&list, &item, T);)` */
bool json_next(const struct json *container, struct json *item, enum json_type type);

/* Fails at any member of `object` but those named, since a misspelt key would go unnoticed. */
#define JSON_ALLOW_KEYS(object, ...)                                                               \
    json_allow_keys(object, (const char *const[]){__VA_ARGS__, NULL})
void json_allow_keys(const struct json *object, const char *const *keys);

/* These read the member `key`, or the place itself if `key` is null. Where it is absent they give
 * null, false or `absent`, and leave `value` alone. */
const char *json_string(const struct json *at, const char *key, struct arena *arena);
bool json_boolean(const struct json *at, const char *key, bool *value);
bool json_number(const struct json *at, const char *key, double *value);
bool json_integer(const struct json *at, const char *key, uint64_t maximum, uint64_t *value);
uint32_t json_uint32(const struct json *at, const char *key); /* 0 where absent */

/* The index of a string among `names`, some of which may be null. */
int json_choice(const struct json *at, const char *key, const char *const *names, size_t count,
                int absent);
