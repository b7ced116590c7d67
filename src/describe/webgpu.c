/* A browser's GPUAdapterInfo, as a console prints it or as JSON. Its members come in any order. */
#include "describe/reader.h"

#include "report/browser.h"
#include "text/paste.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum member { VENDOR, ARCHITECTURE, DEVICE, DESCRIPTION, SUBGROUP_MIN, SUBGROUP_MAX, MEMBER_COUNT };

/* Returns where the value starts. A log in JSON puts a backslash before each quote. */
static const char *scan_key(const char *at, enum member *member)
{
    static const char *const keys[MEMBER_COUNT] = {
        "vendor", "architecture", "device", "description", "subgroupMinSize", "subgroupMaxSize",
    };
    for (*member = 0; *member < MEMBER_COUNT; ++*member) {
        const char *end = *at == *keys[*member] ? scan_literal(at, keys[*member]) : NULL;
        if (end && (end = scan_literal(end + strspn(end, "\\\"'\n"), " : ")))
            return end + (*end == '\\');
    }
    return NULL;
}

/* What stands between the quotes at `at`; null where there are none, or the last is missing. */
static struct span scan_string(const char *at)
{
    if (*at != '"' && *at != '\'')
        return (struct span){0};
    for (const char *end = at + 1; *end && end - at < PASTE_MAX_PREFIX; end++)
        if (*end == *at)
            return (struct span){at + 1, end - (end[-1] == '\\')};
    return (struct span){0};
}

/* A console shortens a long string with U+2026. */
static const char *string_of(struct reader *reader, struct span record, struct span value)
{
    const char *text = reader_value(reader, record, span_trimmed(value));
    return text && !strstr(text, "\xe2\x80\xa6") ? text : NULL;
}

/* Other programs describe processors with the same two keys. */
static bool is_processors(struct span architecture)
{
    static const char *const names[] = {"x86", "x64", "amd64", "arm", "aarch", "i386", "i686"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (strncasecmp(architecture.start, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

static void add_adapter(struct reader *reader, struct span record, const struct span *strings,
                        const uint32_t *numbers)
{
    const char *vendor = string_of(reader, record, strings[VENDOR]);
    const char *description = string_of(reader, record, strings[DESCRIPTION]);
    const char *device = string_of(reader, record, strings[DEVICE]);
    struct identity identity = {
        .api = "webgpu",
        .name = description
                    ? description
                    : browser_adapter_name(vendor, string_of(reader, record, strings[ARCHITECTURE]),
                                           reader->arena),
        .vendor_id = browser_vendor_id(vendor),
    };
    uint32_t id;
    const char *end = scan_literal(device, "0x") ? scan_number(device, &id) : NULL;
    if (end && !*end && id)
        identity.device_id = (struct optional_id){true, id};
    struct stated stated = {0};
    if (numbers[SUBGROUP_MIN] == numbers[SUBGROUP_MAX])
        stated_add(&stated, LIMIT_SUBGROUP_SIZE, numbers[SUBGROUP_MIN]);
    /* An unknown vendor counts only where all four strings show what this is. */
    const bool is_whole = strings[DEVICE].start && strings[DESCRIPTION].start;
    if (identity.vendor_id.known || (is_whole && identity.name))
        reader_add(reader, &identity, &stated, (struct optional_id){0});
}

void read_webgpu(struct reader *reader, const char *at)
{
    enum member member;
    if (at < reader->webgpu_end || !scan_key(at, &member))
        return;
    struct span record = {at, at}, strings[MEMBER_COUNT] = {0};
    uint32_t numbers[MEMBER_COUNT] = {0};
    for (; *at && !strchr("{}", *at) && at - record.end < PASTE_MAX_PREFIX; at++) {
        const char *value =
            at > record.start && is_word_character(at[-1]) ? NULL : scan_key(at, &member);
        if (!value)
            continue;
        if (strings[member].start || numbers[member])
            break;
        uint32_t number;
        const char *end = member >= SUBGROUP_MIN ? scan_number(value, &number) : NULL;
        if (end && *end)
            numbers[member] = number;
        strings[member] = scan_string(value);
        record.end = strings[member].end ? strings[member].end : value;
        at = record.end - 1;
    }
    reader->webgpu_end = at;
    /* Browsers write the vendor in lower case. */
    if (strings[VENDOR].start && !isupper((unsigned char)*strings[VENDOR].start) &&
        strings[ARCHITECTURE].start && !is_processors(strings[ARCHITECTURE]))
        add_adapter(reader, record, strings, numbers);
}
