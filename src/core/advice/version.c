#include "advice/version.h"

#include "report/driver.h"

#include <string.h>

enum { PARTS = 4, PART_BITS = 15, PART_LIMIT = 1 << PART_BITS };

/* The low bits of an order. */
enum { STAGE_BITS = 2, STAGE_PREVIEW = 1, STAGE_RELEASE = 3 };

static unsigned shift_of(size_t part)
{
    return STAGE_BITS + PART_BITS * (PARTS - 1 - (unsigned)part);
}

static unsigned part_of(uint64_t order, size_t part)
{
    return (order >> shift_of(part)) % PART_LIMIT;
}

uint64_t version_order(const char *text)
{
    const struct dotted dotted = dotted_read(text);
    if (dotted.count < 2 || dotted.count > PARTS || dotted.quarter)
        return 0;
    uint64_t order = dotted.preview ? STAGE_PREVIEW : STAGE_RELEASE;
    for (size_t i = 0; i < dotted.count; i++) {
        if (dotted.parts[i] >= PART_LIMIT)
            return 0;
        order |= (uint64_t)dotted.parts[i] << shift_of(i);
    }
    return order;
}

uint64_t version_first_preview(uint64_t order)
{
    return order ? order >> STAGE_BITS << STAGE_BITS | STAGE_PREVIEW : 0;
}

static bool is_preview(uint64_t order)
{
    return order % (1 << STAGE_BITS) == STAGE_PREVIEW;
}

const char *version_format(uint64_t order, struct arena *arena)
{
    order -= order % 2 == 0;
    unsigned part[PARTS];
    for (unsigned i = 0; i < PARTS; i++)
        part[i] = part_of(order, i);
    const char *stage = is_preview(order) ? "-devel" : "";
    return part[3] ? arena_format(arena, "%u.%u.%u.%u%s", part[0], part[1], part[2], part[3], stage)
                   : arena_format(arena, "%u.%u.%u%s", part[0], part[1], part[2], stage);
}

static void read_layers(const struct identity *identity, struct version *version,
                        struct arena *arena)
{
    version->hides_driver = driver_is(identity, DRIVER_VENUS) ||
                            driver_is(identity, DRIVER_DOZEN) ||
                            driver_is(identity, DRIVER_GFXSTREAM);
    version->translated = identity->os_version || driver_is(identity, DRIVER_MOLTENVK);
    version->os_order = version_order(identity->os_version);
    if (identity->os_version && !version->os_order)
        version->os_order = version_order(arena_format(arena, "%s.0", identity->os_version));
}

/* By a candidate's number or a commit, as in "-rc2" and "-devel (git-1a2b3c4d5e)". */
static bool names_build(const char *driver_info)
{
    const char *rest = dotted_read(driver_info).preview;
    return strspn(rest, "0123456789") || strncmp(rest, "rc", 2) == 0 || strstr(rest, "git");
}

struct version version_of(const struct identity *identity, struct arena *arena)
{
    /* There the text starts with the version of OpenGL, not of the driver. */
    if (identity->api && strcmp(identity->api, "gl") == 0)
        return (struct version){0};
    struct version version = {.order = version_order(identity->driver_info)};
    read_layers(identity, &version, arena);
    /* Only the text tells a preview from the release that it is named after. */
    if (!identity->driver_version || is_preview(version.order)) {
        version.text = version.order ? version_format(version.order, arena) : NULL;
        /* The tables cannot tell builds apart. They take no driver ID, and so still agree. */
        if (is_preview(version.order) && identity->driver_id.known &&
            names_build(identity->driver_info))
            version.build = arena_string(arena, identity->driver_info);
        return version;
    }
    version.text = arena_string(arena, identity->driver_version);
    /* AMD's packed 2.0.N is another numbering than that of its releases, and many share one. */
    if ((driver_is(identity, DRIVER_AMD_PROPRIETARY) ||
         driver_is(identity, DRIVER_AMD_OPEN_SOURCE)) &&
        strncmp(version.text, "2.0.", 4) == 0) {
        version.order = 0;
        return version;
    }
    version.order = version_order(version.text);
    version.build = version.order ? NULL : version.text;
    return version;
}

static int compare_texts(const char *one, const char *other)
{
    return strcmp(one ? one : "", other ? other : "");
}

int version_compare(const struct version *one, const struct version *other)
{
    if (one->order != other->order)
        return one->order < other->order ? -1 : 1;
    if (one->os_order != other->os_order)
        return one->os_order < other->os_order ? -1 : 1;
    if (one->translated != other->translated)
        return one->translated - other->translated;
    return one->order ? compare_texts(one->build, other->build)
                      : compare_texts(one->text, other->text);
}

bool version_is(const struct version *measured, const struct version *asked)
{
    if (measured->order != asked->order || measured->hides_driver)
        return false;
    if (measured->translated && (!measured->os_order || measured->os_order != asked->os_order))
        return false;
    if (measured->order && !is_preview(measured->order))
        return true;
    return measured->build && asked->build && strcmp(measured->build, asked->build) == 0;
}
