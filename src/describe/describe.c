#include "describe/reader.h"

#include "base/alloc.h"
#include "base/paste.h"
#include "base/text_file.h"
#include "describe/scan.h"
#include "report/text.h"

#include <stdlib.h>
#include <string.h>

void reader_fail(struct reader *reader, const char *place, const char *problem)
{
    if (reader->error->code != ERROR_NONE)
        return;
    size_t line = 1;
    for (const char *at = reader->text; at < place; at++)
        line += *at == '\n';
    error_set(reader->error, ERROR_INPUT, "line %zu: %s", line, problem);
}

static bool text_within(const char *part, const char *whole)
{
    if (!part || !whole)
        return !part;
    /* Some drivers end a name with a space, which only quoted forms keep. */
    for (; *part && *part == *whole; whole++)
        part++;
    return !*skip_spaces(part) && !*skip_spaces(whole);
}

static bool id_within(struct optional_id part, struct optional_id whole)
{
    return !part.known || (whole.known && part.value == whole.value);
}

/* Whether `part` says nothing that `whole` does not. Without a driver ID, a version only repeats
 * the driver's text. */
static bool is_within(const struct identity *part, const struct identity *whole)
{
    return text_within(part->api, whole->api) && text_within(part->name, whole->name) &&
           id_within(part->vendor_id, whole->vendor_id) &&
           id_within(part->device_id, whole->device_id) &&
           (!part->type || part->type == whole->type) &&
           id_within(part->driver_id, whole->driver_id) &&
           text_within(part->driver_name, whole->driver_name) &&
           text_within(part->driver_info, whole->driver_info) && text_within(part->os, whole->os) &&
           (!part->driver_id.known || text_within(part->driver_version, whole->driver_version));
}

/* The log around it may be in any code page, but a name in one would match nothing. */
static bool is_utf8(const char *text)
{
    uint32_t code_point;
    for (size_t length; text && *text; text += length)
        if (!(length = text_character(text, SIZE_MAX, &code_point)))
            return false;
    return true;
}

void reader_add(struct reader *reader, const struct identity *identity, struct optional_id index)
{
    struct description *description = reader->description;
    if (!(is_utf8(identity->name) && is_utf8(identity->driver_name) &&
          is_utf8(identity->driver_info)) &&
        !reader->error->code)
        error_set(reader->error, ERROR_INPUT,
                  "an adapter's name or driver is not in UTF-8; save the file as UTF-8");
    for (size_t i = 0; i < description->count; i++) {
        struct described_adapter *earlier = &description->adapters[i];
        if (earlier->index.known && !id_within(index, earlier->index))
            continue;
        if (is_within(&earlier->identity, identity))
            earlier->identity = *identity;
        else if (!is_within(identity, &earlier->identity))
            continue;
        earlier->index = index.known ? index : earlier->index;
        return;
    }
    if (description->count < DESCRIBE_MAX_ADAPTERS)
        description->adapters[description->count++] =
            (struct described_adapter){.identity = *identity, .index = index};
    else if (reader->error->code == ERROR_NONE)
        error_set(reader->error, ERROR_INPUT, "describes more than the limit of %d adapters",
                  DESCRIBE_MAX_ADAPTERS);
}

/* Two programs, or two runs of one, may each have an adapter 0. */
static void drop_clashing_indices(struct description *description)
{
    bool usable = true;
    for (size_t i = 0; i < description->count; i++) {
        const struct optional_id index = description->adapters[i].index;
        usable = usable && index.known;
        for (size_t j = 0; j < i; j++)
            usable = usable && description->adapters[j].index.value != index.value;
    }
    for (size_t i = 0; !usable && i < description->count; i++)
        description->adapters[i].index = (struct optional_id){0};
}

static const char *skip_quoting(const char *line)
{
    for (const char *mark; *(mark = line + strspn(line, " ")) == '>';)
        line = mark + 1 + (mark[1] == ' ');
    return line;
}

/* Takes out Markdown's quoting, in place. */
static void unquote(char *text)
{
    char *out = text;
    for (const char *at = skip_quoting(text); *at;)
        if ((*out++ = *at++) == '\n')
            at = skip_quoting(at);
    *out = '\0';
}

static const char *read_any(struct reader *reader, const char *at)
{
    const bool in_word = at > reader->text && is_word_character(at[-1]);
    switch (*at) {
    case 'A':
        return in_word ? NULL : read_wgpu(reader, at);
    case 'g':
    case 'V':
        return read_ggml(reader, at);
    case 'G':
    case 'a':
    case 'd':
    case 'v':
        if (!in_word)
            read_vulkaninfo(reader, at);
        return NULL;
    case '{':
        return read_json(reader, at);
    default:
        return NULL;
    }
}

bool describe_parse(const char *text, size_t length, struct description *description,
                    struct arena *arena, struct error *error)
{
    description->count = 0;
    if (!text_file_check_size(length, DESCRIBE_MAX_BYTES, error))
        return false;
    char *copy = memcpy(alloc_zeroed(length + 1, 1), text, length);
    paste_tidy(copy);
    unquote(copy);
    error->code = ERROR_NONE;
    struct reader reader = {copy, description, arena, error, copy, copy};
    for (const char *at = copy; *at && error->code == ERROR_NONE;) {
        const char *end = read_any(&reader, at);
        at = end ? end : at + 1;
    }
    const bool is_report = strstr(copy, "\"gputraits-report\"");
    free(copy);
    if (error->code != ERROR_NONE)
        return false;
    if (!description->count && is_report)
        return FAIL(error, ERROR_INPUT,
                    "this is a gputraits report; 'show' gives its advice, and after 'import' "
                    "queries use it");
    if (!description->count)
        return FAIL(error, ERROR_INPUT,
                    "describes no adapter; expected wgpu's AdapterInfo, a ggml_vulkan line, "
                    "vulkaninfo's output or a vulkan.gpuinfo.org report");
    for (size_t i = 0; i < description->count; i++)
        if (!description->adapters[i].identity.api)
            return FAIL(error, ERROR_INPUT,
                        "an AdapterInfo is cut short before its backend, on which every answer "
                        "depends; paste all of it");
    drop_clashing_indices(description);
    return true;
}
