#include "report/identity.h"

#include "report/driver.h"

#include <string.h>

/* Without leading zeros; null if there is none. */
static const char *version_in_text(const char *text, struct arena *arena)
{
    const struct dotted dotted = dotted_read(text);
    if (dotted.count < 2)
        return NULL;
    const char *version = arena_format(arena, "%llu", dotted.parts[0]);
    for (size_t i = 1; i < dotted.count; i++)
        version = arena_format(arena, "%s.%s%llu", version, i == dotted.quarter ? "Q" : "",
                               dotted.parts[i]);
    return version;
}

static const char *unpack(uint32_t driver, uint32_t packed, struct arena *arena)
{
    switch (driver) {
    case DRIVER_NVIDIA: {
        const char *version =
            arena_format(arena, "%u.%u.%u", packed >> 22, packed >> 14 & 0xff, packed >> 6 & 0xff);
        return packed & 0x3f ? arena_format(arena, "%s.%u", version, packed & 0x3f) : version;
    }
    case DRIVER_INTEL_WINDOWS:
        return arena_format(arena, "%u.%u", packed >> 14, packed & 0x3fff);
    case DRIVER_MOLTENVK:
    case DRIVER_BROADCOM:
        return arena_format(arena, "%u.%u.%u", packed / 10000, packed / 100 % 100, packed % 100);
    case DRIVER_IMAGINATION:
        return arena_format(arena, "%u", packed);
    default:
        return arena_format(arena, "%u.%u.%u", packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff);
    }
}

void identity_decode_version(struct identity *identity, struct optional_id packed,
                             struct arena *arena)
{
    const uint32_t driver = identity->driver_id.known ? identity->driver_id.value : 0;
    if (driver == DRIVER_LLVMPIPE && packed.value == 1)
        packed.known = false;
    /* NVIDIA's packed fields overflow, and AMD gives one packed value to many releases. */
    const bool text_first = !packed.known || driver == DRIVER_NVIDIA ||
                            driver == DRIVER_AMD_PROPRIETARY || driver == DRIVER_AMD_OPEN_SOURCE;
    identity->driver_version = text_first ? version_in_text(identity->driver_info, arena) : NULL;
    /* Without a driver ID the packing is not known, and a guess could misorder versions. */
    if (!identity->driver_version && packed.known)
        identity->driver_version =
            driver ? unpack(driver, packed.value, arena) : arena_format(arena, "%u", packed.value);
}

/* GL's version comes first, as in "4.6.0 NVIDIA 580.178.04" or "4.5 (Core Profile) Mesa 22.3.6". */
static const char *after_gl_version(const char *text)
{
    static const char *const makers[] = {"Mesa ", "NVIDIA "};
    for (size_t i = 0; text && i < ARRAY_LENGTH(makers); i++)
        if (strstr(text, makers[i]))
            return strstr(text, makers[i]) + strlen(makers[i]);
    return NULL;
}

void identity_decode_wgpu_driver(struct identity *identity, struct arena *arena)
{
    const char *api = identity->api ? identity->api : "", *text = NULL;
    /*
     * On Direct3D 12, wgpu puts the version in the name, so each version would seem a new driver.
     */
    if (strcmp(api, "d3d12") == 0 && !identity->driver_info) {
        identity->driver_info = identity->driver_name;
        identity->driver_name = NULL;
    }
    if (strcmp(api, "vulkan") == 0 || strcmp(api, "d3d12") == 0)
        text = identity->driver_info;
    else if (strcmp(api, "gl") == 0)
        text = after_gl_version(identity->driver_info);
    else if (strcmp(api, "metal") == 0)
        text = identity->os_version;
    identity->driver_version = version_in_text(text, arena);
}
