/* The "key = value" lines of vulkaninfo, with or without --summary, whole or through grep. */
#include "describe/reader.h"

#include "describe/vulkan_names.h"
#include "report/driver.h"

#include <string.h>

/* In the order in which they are printed. */
enum key {
    API_VERSION,
    DRIVER_VERSION,
    VENDOR_ID,
    DEVICE_ID,
    DEVICE_TYPE,
    DEVICE_NAME,
    DRIVER_ID,
    DRIVER_NAME,
    DRIVER_INFO,
    KEY_COUNT,
};

static const struct {
    const char *literal;
    const char *followers[3]; /* what can be printed next */
} keys[KEY_COUNT] = {
    {"apiVersion =", {"driverVersion ="}},
    {"driverVersion =", {"vendorID ="}},
    {"vendorID =", {"deviceID ="}},
    {"deviceID =", {"deviceType ="}},
    {"deviceType =", {"deviceName ="}},
    {"deviceName =", {"driverID =", "pipelineCacheUUID =", "deviceUUID ="}},
    {"driverID =", {"driverName ="}},
    {"driverName =", {"driverInfo ="}},
    {"driverInfo =", {"conformanceVersion"}},
};

/* Returns where the value starts. */
static const char *scan_key(const char *at, enum key *key)
{
    for (*key = 0; *key < KEY_COUNT; ++*key) {
        const char *value = *at == keys[*key].literal[0] ? scan_literal(at, keys[*key].literal) : 0;
        if (value)
            return value;
    }
    return NULL;
}

static const char *scan_heading(const char *at, uint32_t *index)
{
    return *at == 'G' ? scan_literal(scan_number(scan_literal(at, "GPU"), index), ":") : NULL;
}

/*
 * Finds the key that is printed after `key`, unless another "=" comes first. Everything before that
 * key belongs to the value.
 */
static const char *find_follower(const char *value, enum key key)
{
    for (const char *at = value; *at && *at != '=' && at - value < RECORD_MAX_BYTES; at++)
        for (size_t i = 0; i < ARRAY_LENGTH(keys->followers) && keys[key].followers[i]; i++)
            if (*at == keys[key].followers[i][0] && scan_literal(at, keys[key].followers[i]))
                return at;
    return NULL;
}

static bool looks_whole(struct span value)
{
    int depth = 0;
    for (const char *at = value.start; at < value.end; at++)
        depth += (*at == '(') - (*at == ')');
    return !depth && value.start < value.end && !strchr(".\xa6", value.end[-1]); /* ... or U+2026 */
}

/*
 * Whether the line after the break at `end` is a person's "..." or remark, and not the rest of a
 * wrapped value. It is a remark if it is so long that its first word would have fitted on the line
 * before.
 */
static bool is_interjection(const char *text, const char *end)
{
    enum { TAB_AND_QUOTE = 11 };
    const char *next = end + 1 + strspn(end + 1, " \t["), *line = line_start(text, end);
    return scan_literal(next, "...") || scan_literal(next, "\xe2\x80\xa6") ||
           (!memchr(next, '=', strcspn(next, "\n")) &&
            strcspn(next, "\n") > (size_t)(end - line) + strcspn(next, " \n") + TAB_AND_QUOTE);
}

/* With `prefixed`, each line starts with a log's text. Empty where the value may be cut short. */
static struct span find_value(const char *text, const char *at, const char *start, enum key key,
                              bool prefixed)
{
    const char *follower = find_follower(start, key), *end = start;
    enum key other;
    while (*end && *end != '\n' && *end != '`' && end != follower &&
           end - start < RECORD_MAX_BYTES && !(end[-1] == ' ' && scan_key(end, &other)))
        end++;
    if (follower && *end == '\n' && key != DRIVER_INFO && is_interjection(text, end))
        follower = NULL;
    if (follower && !prefixed)
        return span_trimmed((struct span){start, follower});
    if (follower) {
        /* A line that is wrapped goes on without the prefix. */
        const char *line = line_start(text, at), *last = line_start(text, follower);
        while (*end == '\n' && end + 1 < last && strncmp(end + 1, line, 2) != 0)
            end = strchr(end + 1, '\n');
        return span_trimmed((struct span){start, end});
    }
    const struct span value = span_trimmed((struct span){start, end});
    return *end && looks_whole(value) ? value : (struct span){start, start};
}

static char *read_value(struct reader *reader, const char *at, enum key key, struct span value)
{
    /* Qualcomm's driverInfo really has several lines, so they are not joined. */
    if (key == DRIVER_INFO && scan_literal(value.start, "Driver Build:"))
        return span_copy(value, reader->arena);
    if (key == DEVICE_NAME || key == DRIVER_NAME || key == DRIVER_INFO)
        return reader_value(reader, (struct span){at, value.end}, value);
    char *text = span_copy(value, reader->arena), *out = text;
    for (const char *next = text; *(next = skip_spaces(next));)
        *out++ = *next++;
    *out = '\0';
    return text;
}

static struct optional_id read_id(const char *text)
{
    uint32_t value = 0;
    const char *end = scan_number(text, &value);
    /* At least four hexadecimal digits are printed. */
    const bool known = text && end && !*end && end - text >= 6 && text[1] == 'x';
    return (struct optional_id){known, known ? value : 0};
}

/*
 * Packs the driver's version into one number again, since vulkaninfo splits it by vendor although
 * the layout depends on the driver. It prints "1656899 (0x194843)", "24.2.8 (100671496)", "24.2.8",
 * "101.7076" or "550.54.14.0".
 */
static struct optional_id packed_version(const char *text, uint32_t driver)
{
    enum { MOST_PARTS = 4 };
    static const unsigned widths[MOST_PARTS][MOST_PARTS] = {
        {32}, {18, 14}, {10, 10, 12}, {10, 8, 8, 6}};
    uint32_t parts[MOST_PARTS], whole;
    size_t count = 0;
    const char *at = scan_number(text, &parts[count++]);
    while (at && *at == '.' && count < MOST_PARTS)
        at = scan_number(at + 1, &parts[count++]);
    if (scan_literal(scan_number(scan_literal(at, "("), &whole), ")"))
        return (struct optional_id){true, whole};
    if (!at || *at)
        return (struct optional_id){0};
    uint64_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)parts[i] >> widths[count - 1][i])
            return (struct optional_id){0};
        packed = packed << widths[count - 1][i] | parts[i];
    }
    /* Some versions print only 7 bits of the first part, and so lose Qualcomm's 512. */
    return (struct optional_id){true,
                                (uint32_t)packed | (driver == DRIVER_QUALCOMM ? 1U << 31 : 0)};
}

static void add_adapter(struct reader *reader, const char *const *values, struct stated *stated,
                        struct optional_id index)
{
    struct identity identity = {
        .api = "vulkan",
        .name = values[DEVICE_NAME],
        .vendor_id = read_id(values[VENDOR_ID]),
        .device_id = read_id(values[DEVICE_ID]),
        .type = vulkan_device_type(values[DEVICE_TYPE] ? values[DEVICE_TYPE] : ""),
        .driver_id = vulkan_driver_id(values[DRIVER_ID] ? values[DRIVER_ID] : ""),
        .driver_name = values[DRIVER_NAME],
        .driver_info = values[DRIVER_INFO],
    };
    /* The number means nothing without the driver, and for these three it can mislead. */
    const uint32_t driver = identity.driver_id.value;
    const bool usable = driver && driver != DRIVER_AMD_PROPRIETARY &&
                        driver != DRIVER_AMD_OPEN_SOURCE && driver != DRIVER_NVIDIA;
    identity_decode_version(&identity,
                            usable ? packed_version(values[DRIVER_VERSION], driver)
                                   : (struct optional_id){0},
                            reader->arena);
    stated_add(stated, LIMIT_API_VERSION, packed_version(values[API_VERSION], 0).value);
    if (identity.name || identity.device_id.known)
        reader_add(reader, &identity, stated, index);
}

void read_vulkaninfo(struct reader *reader, const char *at)
{
    struct optional_id index = {0};
    enum key key;
    if (at < reader->vulkaninfo_end)
        return;
    const char *heading_end = scan_heading(at, &index.value);
    if (!heading_end && !scan_key(at, &key))
        return;
    index.known = heading_end != NULL;
    const bool prefixed =
        skip_spaces(line_start(reader->text, at)) < at &&
        !(heading_end && *heading_end == ' ' && scan_key(skip_spaces(heading_end), &key));
    const char *values[KEY_COUNT] = {0};
    struct stated stated = {0};
    uint32_t other_index;
    for (at = heading_end ? heading_end : at;
         *at && !scan_heading(at, &other_index) && !reader->error->code; at++) {
        if (at > reader->text && is_word_character(at[-1]))
            continue;
        stated_add_line(&stated, at);
        const char *start = scan_key(at, &key);
        if (!start)
            continue;
        const struct span span = find_value(reader->text, at, start, key, prefixed);
        const char *value = span.start < span.end ? read_value(reader, at, key, span) : NULL;
        /* The driver's properties are printed twice; any other repeat starts another adapter. */
        if (value && values[key] && (key < DRIVER_ID || strcmp(value, values[key]) != 0))
            break;
        values[key] = value ? value : values[key];
        at = span.end - 1;
    }
    add_adapter(reader, values, &stated, index);
    reader->vulkaninfo_end = at;
}
