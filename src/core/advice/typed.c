#include "advice/typed.h"

#include "advice/key.h"
#include "report/names.h"
#include "text/paste.h"

#include <stdlib.h>
#include <string.h>

const char *typed_text(const char *text, struct arena *arena)
{
    if (!text)
        return NULL;
    char *copy = arena_string(arena, paste_skip_blanks(text)), *out = copy;
    for (const char *at = copy; *at;) {
        /* Only what a web page adds: a driver's own text may hold anything else. */
        const bool no_break = strncmp(at, "\xc2\xa0", 2) == 0;
        *out++ = (char)(no_break ? ' ' : *at);
        at += no_break ? 2 : 1;
    }
    *out = '\0';
    return copy;
}

/* Each row is our name, and then others for it. */
typedef const char *const spellings[4];

static const char *look_up(const char *text, const spellings *rows, size_t count,
                           struct arena *arena)
{
    text = key_fold(typed_text(text, arena), arena);
    for (size_t i = 0; i < count; i++)
        if (name_index(rows[i], ARRAY_LENGTH(rows[i]), text) >= 0)
            return rows[i][0];
    return NULL;
}

const char typed_api_choices[] = "vulkan, metal, d3d12, d3d11, gl or webgpu";
const char typed_os_choices[] = "linux, windows, macos, android or ios";

const char *typed_api(const char *text, struct arena *arena)
{
    static spellings apis[] = {
        {"vulkan", "vk"},
        {"metal", "mtl"},
        {"d3d12", "dx12", "directx 12", "direct3d 12"},
        {"d3d11", "dx11", "directx 11", "direct3d 11"},
        {"gl", "opengl", "gles", "opengl es"},
        {"webgpu", "browserwebgpu"},
        {"noop"},
        {"empty"},
    };
    return look_up(text, apis, ARRAY_LENGTH(apis), arena);
}

/* With the names that Rust gives other systems, which the generated table is asked with. */
const char *typed_os(const char *text, struct arena *arena)
{
    static spellings systems[] = {
        {"linux"},
        {"windows", "win", "win32", "win64"},
        {"macos", "mac", "osx", "darwin"},
        {"android"},
        {"ios"},
        {"tvos"},
        {"visionos"},
        {"freebsd"},
        {"netbsd"},
        {"openbsd"},
        {"fuchsia"},
        {"other"},
    };
    return look_up(text, systems, ARRAY_LENGTH(systems), arena);
}

static bool is_bare_hexadecimal(const char *text)
{
    return text && !strpbrk(text, "xX") && strpbrk(text, "abcdefABCDEF");
}

/* wgpu prints IDs in decimal and lspci in bare hexadecimal. One letter settles both, and so does a
 * vendor of GPUs whose ID has none. */
static bool are_hexadecimal(const struct typed_identity *typed)
{
    static const char *const vendors[] = {"1002", "1010", "1414", "5143", "8086", "10005"};
    return is_bare_hexadecimal(typed->vendor) || is_bare_hexadecimal(typed->device) ||
           (typed->vendor && name_index(vendors, ARRAY_LENGTH(vendors), typed->vendor) >= 0);
}

static bool parse_id(const struct typed_identity *typed, const char *field, const char *text,
                     struct optional_id *id, struct error *error)
{
    if (!text)
        return true;
    const bool prefixed = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = prefixed ? text + 2 : text;
    const unsigned long long value =
        strtoull(digits, NULL, prefixed || are_hexadecimal(typed) ? 16 : 10);
    if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")] || value > UINT32_MAX)
        return FAIL(error, ERROR_INPUT, "%s%s takes a 32-bit ID, as 0x10de or 4318, not '%s'",
                    typed->prefix, field, text);
    *id = (struct optional_id){true, (uint32_t)value};
    return true;
}

bool typed_identity_apply(const struct typed_identity *typed, struct identity *identity,
                          struct arena *arena, struct error *error)
{
    if (typed->api && !(identity->api = typed_api(typed->api, arena)))
        return FAIL(error, ERROR_INPUT, "%sapi takes %s, not '%s'", typed->prefix,
                    typed_api_choices, typed->api);
    /* An empty one is not known, as when a script's variable is. */
    if (typed->os && !(identity->os = typed_os(typed->os, arena)) && *typed->os)
        return FAIL(error, ERROR_INPUT, "%sos takes %s, not '%s'", typed->prefix, typed_os_choices,
                    typed->os);
    if (typed->name)
        identity->name = typed_text(typed->name, arena);
    if (typed->driver)
        identity->driver_name = typed_text(typed->driver, arena);
    if (typed->driver_info) {
        identity->driver_info = typed_text(typed->driver_info, arena);
        identity_decode_version(identity, (struct optional_id){0}, arena);
    }
    if (typed->runtime)
        identity->runtime = *typed->runtime ? typed_text(typed->runtime, arena) : NULL;
    if (typed->os_version)
        identity->os_version = typed_text(typed->os_version, arena);
    if (identity->runtime && (typed->driver_info || typed->os_version))
        identity_decode_wgpu_driver(identity, arena);
    return parse_id(typed, "vendor", typed->vendor, &identity->vendor_id, error) &&
           parse_id(typed, "device", typed->device, &identity->device_id, error);
}
