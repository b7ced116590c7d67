#include "report/browser.h"

#include "text/text.h"

static bool is_in_any_case(const char *text, const char *word)
{
    const char *rest = text ? text_after_any_case(text, word) : NULL;
    return rest && !*rest;
}

struct optional_id browser_vendor_id(const char *vendor)
{
    static const struct {
        const char *name;
        uint32_t id;
    } vendors[] = {
        {"amd", 0x1002},      {"apple", 0x106b},   {"arm", 0x13b5},       {"broadcom", 0x14e4},
        {"google", 0x1ae0},   {"huawei", 0x19e5},  {"img-tec", 0x1010},   {"imgtec", 0x1010},
        {"intel", 0x8086},    {"mesa", 0x10005},   {"microsoft", 0x1414}, {"nvidia", 0x10de},
        {"qualcomm", 0x5143}, {"samsung", 0x144d},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(vendors); i++)
        if (is_in_any_case(vendor, vendors[i].name))
            return (struct optional_id){true, vendors[i].id};
    return (struct optional_id){0};
}

const char *browser_adapter_name(const char *vendor, const char *architecture, struct arena *arena)
{
    return vendor && architecture ? arena_format(arena, "%s %s", vendor, architecture) : NULL;
}

bool identity_is_from_browser(const struct identity *identity)
{
    return is_in_any_case(identity->api, BROWSER_API);
}

bool identity_is_self_declared(const struct identity *identity)
{
    return identity_is_from_browser(identity) && identity->driver_name &&
           !same_text(identity->name, identity->driver_name);
}
