#include "crowd/protocol/payload.h"

#include "crowd/protocol/envelope.h"
#include "crowd/protocol/format.h"
#include "probes/catalogue.h"
#include "report/driver.h"
#include "report/names.h"
#include "report/plausible.h"
#include "report/report_json.h"
#include "text/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_VERSION_LENGTH = 40 };

static const char retraction_format[] = "gputraits-retraction";
/* All but the first are probed only through a runtime. */
static const char *const api_names[] = {"vulkan", "metal", "d3d12", "gl", "webgpu"};
static const char *const system_names[] = {"linux", "windows", "macos", "android", "other"};

static bool is_id(const char *text)
{
    return strspn(text, "0123456789abcdef") == PAYLOAD_ID_SIZE - 1 && !text[PAYLOAD_ID_SIZE - 1];
}

void payload_id(const char *report_id, char id[PAYLOAD_ID_SIZE])
{
    char digest[ENVELOPE_HEX_SIZE];
    envelope_digest(report_id, strlen(report_id), digest);
    memcpy(id, is_id(report_id) ? report_id : digest, PAYLOAD_ID_SIZE - 1);
    id[PAYLOAD_ID_SIZE - 1] = '\0';
}

/*
 * Returns the length of the version that starts `text`, such as "Mesa 26.1.0-devel" or "2023.Q3.1",
 * or 0 if there is none. The rest is not sent, since the driver's builder may have put anything
 * there.
 */
static size_t version_length(const char *text)
{
    size_t length = strncmp(text, "Mesa ", 5) == 0 ? 5 : 0;
    if (!isdigit((unsigned char)text[length]))
        return 0;
    length += strspn(text + length, "0123456789.Q");
    if (strncmp(text + length, "-devel", 6) == 0)
        length += 6;
    else if (strncmp(text + length, "-rc", 3) == 0)
        length += 3;
    return length <= MAX_VERSION_LENGTH ? length : 0;
}

static const char *public_version(const char *text, struct arena *arena)
{
    if (text && strncasecmp(text, "Mesa ", 5) == 0)
        text = arena_format(arena, "Mesa %s", text + 5);
    const size_t length = text ? version_length(text) : 0;
    if (!length)
        return NULL;
    const char *version = arena_prefix(arena, text, length);
    /* A pass on a packager's "25.2.0~rc2" must not be pooled as one on the release. */
    return dotted_read(text).preview && !dotted_read(version).preview
               ? public_version(arena_format(arena, "%s-devel", version), arena)
               : version;
}

static size_t pci_address_length(const char *text)
{
    const size_t with_domain = text_shape_length(text, "ffff:ff:ff.f");
    return with_domain ? with_domain : text_shape_length(text, "ff:ff.f");
}

/* A name without paths, UUIDs, USER@HOST or PCI addresses. */
static const char *public_name(const char *text, struct arena *arena)
{
    if (!text)
        return NULL;
    static const char mark[] = "[...]";
    char *clean = arena_string(arena, text_redact(text, arena)), *end = clean;
    for (const char *next = clean; *next;) {
        const size_t length = pci_address_length(next);
        memmove(end, length ? mark : next, length ? sizeof mark - 1 : 1);
        end += length ? sizeof mark - 1 : 1;
        next += length ? length : 1;
    }
    *end = '\0';
    return text_redact(clean, arena); /* A path may start where an address ended. */
}

/* A word and any version after it, as "wgpu 27.0.4". It is never left out, or the results would
 * pass for direct ones. */
static const char *public_runtime(const char *text, struct arena *arena)
{
    enum { LONGEST_NAME = 24 };
    if (!text)
        return NULL;
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    if (!length || length > LONGEST_NAME)
        return "other";
    const char *version = text[length] == ' ' ? public_version(text + length + 1, arena) : NULL;
    return arena_format(arena, "%.*s%s%s", (int)length, text, version ? " " : "",
                        version ? version : "");
}

static struct identity public_identity(struct identity identity, struct arena *arena)
{
    identity.name = public_name(identity.name, arena);
    identity.driver_name = public_name(identity.driver_name, arena);
    identity.driver_info = public_version(identity.driver_info, arena);
    identity.driver_version = public_version(identity.driver_version, arena);
    identity.os_version = public_version(identity.os_version, arena);
    identity.runtime = public_runtime(identity.runtime, arena);
    return identity;
}

static bool is_sent(const struct trait *trait)
{
    return catalogue_trait(trait->name) && !trait_was_left_out(trait);
}

bool payload_takes(const struct report_adapter *adapter)
{
    for (size_t i = 0; !adapter->altered_by.count && i < adapter->trait_count; i++)
        if (is_sent(&adapter->traits[i]))
            return true;
    return false;
}

static void write_adapter(struct json_writer *writer, const struct report_adapter *source,
                          struct arena *arena)
{
    struct adapter adapter = {.identity = public_identity(source->adapter.identity, arena),
                              .advertised = source->adapter.advertised};
    adapter.advertised.api_version = public_version(adapter.advertised.api_version, arena);
    /* Version 1 of the protocol has no keys for these, and the traits say the same. */
    memset(adapter.advertised.features, 0, sizeof adapter.advertised.features);
    json_begin_object(writer, NULL);
    adapter_write(writer, &adapter, ADAPTER_PUBLIC, NULL);
    json_begin_object(writer, "traits");
    for (size_t i = 0; i < source->trait_count; i++) {
        const struct trait *trait = &source->traits[i];
        if (!is_sent(trait))
            continue;
        const struct trait sent = {.name = trait->name,
                                   .status = trait->status,
                                   .failure = trait->failure,
                                   .probe_version = trait->probe_version,
                                   .has_value = trait->has_value,
                                   .noisy = trait->noisy,
                                   .trials = trait->trials,
                                   .value = trait->value,
                                   .spread = trait->spread};
        trait_write(writer, &sent, NULL);
    }
    json_end_object(writer);
    json_end_object(writer);
}

void payload_write(struct json_writer *writer, const struct report *report)
{
    struct arena arena = {0};
    char id[PAYLOAD_ID_SIZE];
    payload_id(report->id, id);
    const char *tool_version = public_version(report->tool_version, &arena);
    json_begin_object(writer, NULL);
    format_write(writer, "gputraits-report", report_format_version(report));
    json_write_string(writer, "id", id);
    json_write_string(writer, "tool_version", tool_version ? tool_version : "0");
    json_write_string(writer, "started_at", report->started_at);
    json_write_string(writer, "level", level_names[report->level]);
    json_write_integer(writer, "seed", report->seed);
    json_begin_array(writer, "adapters");
    for (size_t i = 0; i < report->adapter_count; i++)
        if (payload_takes(&report->adapters[i]))
            write_adapter(writer, &report->adapters[i], &arena);
    json_end_array(writer);
    json_end_object(writer);
    arena_finish(&arena);
}

static void check_version(const struct json *object, const char *key)
{
    const cJSON *node = json_member(object, key, JSON_STRING).node;
    const size_t length = node ? version_length(node->valuestring) : 0;
    if (node && (!length || node->valuestring[length]))
        json_fail(object, key, "expected a version and nothing after it");
}

static void check_name(const struct json *object, const char *key, struct arena *arena)
{
    const char *text = json_string(object, key, arena);
    if (text && (!*text || strlen(text) > PAYLOAD_MAX_TEXT))
        json_fail(object, key, "expected 1 to %d bytes", PAYLOAD_MAX_TEXT);
    else if (text && strcmp(text, public_name(text, arena)) != 0)
        json_fail(object, key, "holds a path, a UUID, a user's name or a PCI address");
}

static void check_count(const struct json *container, int limit)
{
    const int count = cJSON_GetArraySize(container->node);
    if (count < 1 || count > limit)
        json_fail(container, NULL, "expected 1 to %d entries, found %d", limit, count);
}

static void check_adapter(const struct json *adapter, struct arena *arena)
{
    JSON_ALLOW_KEYS(adapter, "identity", "advertised", "traits");
    struct json part = json_required(adapter, "identity", JSON_OBJECT);
    JSON_ALLOW_KEYS(&part, "api", "name", "vendor_id", "device_id", "type", "driver_id",
                    "driver_name", "driver_info", "driver_version", "os", "os_version", "runtime");
    const char *runtime = json_string(&part, "runtime", arena);
    json_choice(&part, "api", api_names, runtime ? ARRAY_LENGTH(api_names) : 1, 0);
    if (runtime && strcmp(runtime, public_runtime(runtime, arena)) != 0)
        json_fail(&part, "runtime", "expected a name in lower case, and its version");
    json_choice(&part, "os", system_names, ARRAY_LENGTH(system_names), 0);
    check_name(&part, "name", arena);
    check_name(&part, "driver_name", arena);
    check_version(&part, "driver_info");
    check_version(&part, "driver_version");
    check_version(&part, "os_version");

    part = json_member(adapter, "advertised", JSON_OBJECT);
    JSON_ALLOW_KEYS(&part, "api_version", "max_invocations", "max_local_size", "max_workgroups",
                    "max_shared_bytes", "subgroup_size", "max_buffer_bytes",
                    "max_storage_range_bytes", "unified_memory");
    check_version(&part, "api_version");

    part = json_required(adapter, "traits", JSON_OBJECT);
    check_count(&part, PAYLOAD_MAX_TRAITS);
    for (struct json trait = {0}; json_next(&part, &trait, JSON_OBJECT);)
        JSON_ALLOW_KEYS(&trait, "status", "probe_version", "trials", "value", "spread", "noisy",
                        "failure");
}

static void check_id(const struct json *root)
{
    const cJSON *id = json_required(root, "id", JSON_STRING).node;
    if (id && !is_id(id->valuestring))
        json_fail(root, "id", "expected %d lower-case hex digits", PAYLOAD_ID_SIZE - 1);
}

bool payload_parse(const char *text, size_t length, struct report *report, struct error *error)
{
    *report = (struct report){0};
    cJSON *document = json_parse(text, length, error);
    if (!document)
        return false;
    struct arena arena = {0};
    const struct json root = json_root(document, JSON_OBJECT, error);
    format_check(&root, "gputraits-report", REPORT_FORMAT_VERSION);
    JSON_ALLOW_KEYS(&root, "format", "format_version", "id", "tool_version", "started_at", "level",
                    "seed", "adapters");
    check_id(&root);
    check_version(&root, "tool_version");
    const struct json adapters = json_required(&root, "adapters", JSON_ARRAY);
    check_count(&adapters, PAYLOAD_MAX_ADAPTERS);
    for (struct json adapter = {0}; json_next(&adapters, &adapter, JSON_OBJECT);)
        check_adapter(&adapter, &arena);
    const bool ok =
        json_ok(&root) && report_read(&root, report) && report_check_probed(report, error);
    if (!ok)
        report_finish(report);
    arena_finish(&arena);
    cJSON_Delete(document);
    return ok;
}

void retraction_write(struct json_writer *writer, const char *id)
{
    json_begin_object(writer, NULL);
    format_write(writer, retraction_format, 1);
    json_write_string(writer, "id", id);
    json_end_object(writer);
}

bool retraction_parse(const char *text, size_t length, char id[PAYLOAD_ID_SIZE],
                      struct error *error)
{
    cJSON *document = json_parse(text, length, error);
    if (!document)
        return false;
    const struct json root = json_root(document, JSON_OBJECT, error);
    format_check(&root, retraction_format, 1);
    JSON_ALLOW_KEYS(&root, "format", "format_version", "id");
    check_id(&root);
    if (json_ok(&root))
        memcpy(id, json_member(&root, "id", JSON_STRING).node->valuestring, PAYLOAD_ID_SIZE);
    cJSON_Delete(document);
    return json_ok(&root);
}
