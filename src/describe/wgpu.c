/* AdapterInfo { name: "...", vendor: 4318, ... }, as Rust's {:?} and {:#?} print it. */
#include "describe/reader.h"

#include "describe/unwrap.h"

#include <ctype.h>
#include <string.h>

enum field {
    NAME,
    VENDOR,
    DEVICE,
    DEVICE_TYPE,
    DRIVER,
    DRIVER_INFO,
    BACKEND,
    SUBGROUP_MIN,
    SUBGROUP_MAX,
    FIELD_COUNT
};

static const char *const keys[FIELD_COUNT] = {
    "name: ",
    "vendor: ",
    "device: ",
    "device_type: ",
    "driver: ",
    "driver_info: ",
    "backend: ",
    "subgroup_min_size: ",
    "subgroup_max_size: ",
};

struct record {
    const char *limit;
    bool pretty;
    struct span values[FIELD_COUNT]; /* null where absent; a string has its quotes */
};

/* The comma or brace that ends the value at `at`; null if it is cut short. */
static const char *value_end(const struct record *record, const char *at)
{
    bool in_string = false;
    for (int depth = 0; at < record->limit; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' ? 1 + (at[1] == '\n') : 0;
        else if (!depth && (*at == ',' || *at == '}'))
            return at;
        else
            depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
    }
    return NULL;
}

/* In the pretty form a log may put its prefix before each line's indentation. */
static const char *skip_prefix(const struct record *record, const char *at)
{
    at = skip_spaces(at);
    if (!record->pretty)
        return at;
    for (const char *next = at; next < record->limit && *next != '\n' && *next != '"'; next++)
        if (strncmp(next, "    ", 4) == 0 && islower((unsigned char)next[4]))
            at = next + 4;
    return at;
}

/* What follows a field of no interest, or the "..." of someone who left some out. */
static const char *skip_other(const struct record *record, const char *at)
{
    if (*at == '.')
        return at + strspn(at, ".,");
    at += strspn(at, "abcdefghijklmnopqrstuvwxyz_\n");
    const char *end = *at == ':' ? value_end(record, at) : NULL;
    return end && *end == ',' ? end + 1 : NULL;
}

/* Returns the end of the last whole field. */
static const char *find_fields(struct record *record, const char *end)
{
    while (end < record->limit) {
        const char *at = skip_prefix(record, end), *value = NULL;
        size_t field = 0;
        while (field < FIELD_COUNT && !(value = scan_literal(at, keys[field])))
            field++;
        if (value && record->values[field].start)
            break;
        const char *next = value ? value_end(record, value) : skip_other(record, at);
        if (!next)
            break;
        if (value)
            record->values[field] = span_trimmed((struct span){value, next});
        end = next + (value && *next == ',');
    }
    return end;
}

static const char *string_of(struct reader *reader, const char *text, struct span whole,
                             struct span value, bool *doubt)
{
    if (value.end - value.start <= 2 || *value.start != '"' || value.end[-1] != '"')
        return NULL;
    char *string =
        unwrap(text, whole, (struct span){value.start + 1, value.end - 1}, reader->arena);
    *doubt = *doubt || !string;
    if (string)
        unescape(string);
    /* wgpu prints "?" for text that the driver did not give. */
    return string && *string && strcmp(string, "?") != 0 ? string : NULL;
}

static struct optional_id id_of(struct span value)
{
    uint32_t number;
    const bool known = value.start && scan_number(value.start, &number) == value.end;
    return (struct optional_id){known, known ? number : 0};
}

static int choice_of(struct span value, const char *const *names, size_t count)
{
    for (size_t i = 0; value.start && i < count; i++)
        if (names[i] && scan_literal(value.start, names[i]) == value.end)
            return (int)i;
    return 0;
}

static void interpret(const struct record *record, struct identity *identity, struct arena *arena)
{
    static const char *const types[] = {[ADAPTER_OTHER] = "Other",
                                        [ADAPTER_INTEGRATED] = "IntegratedGpu",
                                        [ADAPTER_DISCRETE] = "DiscreteGpu",
                                        [ADAPTER_VIRTUAL] = "VirtualGpu",
                                        [ADAPTER_CPU] = "Cpu"};
    static const char *const backends[] = {NULL, "Vulkan",        "Metal", "Dx12", "Dx11",
                                           "Gl", "BrowserWebGpu", "Noop",  "Empty"};
    static const char *const apis[] = {NULL, "vulkan", "metal", "d3d12", "d3d11",
                                       "gl", "webgpu", "noop",  "empty"};
    identity->api = apis[choice_of(record->values[BACKEND], backends, ARRAY_LENGTH(backends))];
    identity->type =
        (enum adapter_type)choice_of(record->values[DEVICE_TYPE], types, ARRAY_LENGTH(types));
    identity->vendor_id = id_of(record->values[VENDOR]);
    identity->device_id = id_of(record->values[DEVICE]);
    identity_decode_wgpu_driver(identity, arena);
    if (identity->api && strcmp(identity->api, "vulkan") == 0)
        return;
    /* Elsewhere wgpu prints 0 for an ID that it lacks. */
    identity->vendor_id.known = identity->vendor_id.value != 0;
    identity->device_id.known = identity->device_id.value != 0;
}

const char *read_wgpu(struct reader *reader, const char *at)
{
    const char *text = reader->text, *start = at, *fields = scan_literal(at, "AdapterInfo {");
    if (!fields)
        return NULL;
    struct record record = {.limit = fields};
    while (*record.limit && record.limit - at < RECORD_MAX_BYTES &&
           !(*record.limit == 'A' && scan_literal(record.limit, "AdapterInfo {")))
        record.limit++;

    /* A log in JSON escapes the whole line once more. */
    char plain[RECORD_MAX_BYTES + 1];
    const char *quote = memchr(fields, '"', (size_t)(record.limit - fields));
    if (quote && quote[-1] == '\\') {
        const size_t length = (size_t)(record.limit - at);
        memcpy(plain, at, length);
        plain[length] = '\0';
        unescape(plain);
        text = start = plain;
        record.limit = plain + strlen(plain);
    }
    const char *first = start + (fields - at);
    record.pretty = first[strspn(first, " ")] == '\n';
    const struct span whole = {start, find_fields(&record, first)};

    bool doubt = false;
    struct identity identity = {
        .name = string_of(reader, text, whole, record.values[NAME], &doubt),
        .driver_name = string_of(reader, text, whole, record.values[DRIVER], &doubt),
        .driver_info = string_of(reader, text, whole, record.values[DRIVER_INFO], &doubt),
        .printed_by_wgpu = true,
    };
    interpret(&record, &identity, reader->arena);
    struct stated stated = {0};
    const uint32_t subgroup_size = id_of(record.values[SUBGROUP_MIN]).value;
    if (subgroup_size == id_of(record.values[SUBGROUP_MAX]).value)
        stated_add(&stated, LIMIT_SUBGROUP_SIZE, subgroup_size);
    if (doubt)
        reader_fail(reader, at, unwrap_doubt);
    /* Source code and prose name the structure too. */
    else if (identity.name || identity.vendor_id.known || (identity.api && identity.type))
        reader_add(reader, &identity, &stated, (struct optional_id){0});
    return at + (whole.end - start);
}
