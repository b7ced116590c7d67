#include "text/json_read.h"

#include "base/alloc.h"
#include "text/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fail_at(const char *text, const char *place, const char *problem, struct error *error)
{
    size_t line = 1, column = 1;
    for (; text < place; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + 1;
    }
    return FAIL(error, ERROR_INPUT, "line %zu, column %zu: %s", line, column, problem);
}

/* Checks what cJSON does not, and rewrites each \u0000, at which it would cut a string. */
static bool screen_text(char *text, size_t length, struct error *error)
{
    bool in_string = false;
    int depth = 0, values = 0;
    for (size_t i = 0; i < length; i++) {
        /* Most bytes are the letters of keys. */
        while (text[i] >= '_' && text[i] <= 'z' && i + 1 < length)
            i++;
        const unsigned char byte = (unsigned char)text[i];
        if (byte >= 0x80) {
            uint32_t code_point;
            const size_t size = text_character(text + i, length - i, &code_point);
            if (!size)
                return fail_at(text, text + i, "not UTF-8; save the file as UTF-8", error);
            i += size - 1;
        } else if (byte == '"') {
            in_string = !in_string;
        } else if (byte < ' ') {
            if (in_string || (byte != '\n' && byte != '\r' && byte != '\t'))
                return fail_at(text, text + i, "not valid JSON: a raw control character", error);
        } else if (in_string) {
            if (byte != '\\' || text[++i] != 'u')
                continue;
            /* cJSON reads bad digits as zero too. */
            for (size_t digit = 1; digit <= 4; digit++)
                if (!text[i + digit] || !strchr("0123456789abcdefABCDEF", text[i + digit]))
                    return fail_at(text, text + i, "not valid JSON: a bad \\u escape", error);
            if (strncmp(text + i, "u0000", 5) == 0)
                memmove(text + i, "ufffd", 5);
        } else if (byte == '[' || byte == '{' || byte == ',') {
            if (++values > JSON_MAX_VALUES)
                return FAIL(error, ERROR_INPUT, "more than the limit of %d values",
                            JSON_MAX_VALUES);
            if (byte != ',' && ++depth > JSON_MAX_DEPTH)
                return fail_at(text, text + i, "nested too deeply", error);
        } else if (byte == ']' || byte == '}') {
            depth--;
        }
    }
    if (in_string || depth > 0)
        return fail_at(text, text + length, "the JSON ends early; was it cut short?", error);
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *duplicate_key(const cJSON *object)
{
    enum { FEW = 12 };
    const size_t count = (size_t)cJSON_GetArraySize(object);
    if (count <= FEW) {
        for (const cJSON *a = object->child; a; a = a->next)
            for (const cJSON *b = a->next; b; b = b->next)
                if (a->string[0] == b->string[0] && strcmp(a->string, b->string) == 0)
                    return a->string;
        return NULL;
    }
    const char **keys = alloc_zeroed(count, sizeof *keys), **end = keys, *duplicate = NULL;
    for (const cJSON *member = object->child; member; member = member->next)
        *end++ = member->string;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count && !duplicate; i++)
        if (compare_keys(&keys[i - 1], &keys[i]) == 0)
            duplicate = keys[i];
    alloc_free(keys);
    return duplicate;
}

static void check_tree(const struct json *at)
{
    const char *duplicate = at->node->type == cJSON_Object ? duplicate_key(at->node) : NULL;
    if (duplicate)
        json_fail(at, duplicate, "appears twice");
    if (at->node->type == cJSON_Number && !isfinite(at->node->valuedouble))
        json_fail(at, NULL, "the number is too large");
    size_t index = 0;
    for (const cJSON *node = at->node->child; node; node = node->next, index++)
        if (node->child || !isfinite(node->valuedouble))
            check_tree(&(struct json){node, at, node->string, index, at->error});
}

static void delete_document(void *document)
{
    cJSON_Delete(document);
}

static cJSON *parse_copy(char *text, size_t length, struct error *error)
{
    if (!screen_text(text, length, error))
        return NULL;
    if (strspn(text, " \t\r\n") == length) {
        error_set(error, ERROR_INPUT, "empty, where JSON was expected");
        return NULL;
    }
    const char *end = text;
    errno = 0;
    cJSON *document = cJSON_ParseWithLengthOpts(text, length + 1, &end, true);
    /* cJSON fails alike for bad text and for want of memory. */
    if (!document && errno == ENOMEM)
        alloc_fail();
    if (!document) {
        fail_at(text, end, "not valid JSON", error);
        return NULL;
    }
    const struct json root = json_root(document, JSON_ANY, error);
    alloc_track(document, delete_document);
    check_tree(&root);
    alloc_forget(document);
    if (json_ok(&root))
        return document;
    cJSON_Delete(document);
    return NULL;
}

cJSON *json_parse(const char *text, size_t length, struct error *error)
{
    if (length > JSON_MAX_BYTES) {
        error_set(error, ERROR_INPUT, "larger than the limit of %d MiB", JSON_MAX_BYTES >> 20);
        return NULL;
    }
    const size_t mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    length -= mark;
    char *copy = memcpy(alloc_resize(NULL, length + 1, 1), text + mark, length);
    copy[length] = '\0';
    cJSON *document = parse_copy(copy, length, error);
    alloc_free(copy);
    return document;
}

const cJSON *json_parse_in(struct arena *arena, const char *text, size_t length,
                           struct error *error)
{
    cJSON *document = json_parse(text, length, error);
    if (document)
        arena_adopt(arena, document, delete_document);
    return document;
}
