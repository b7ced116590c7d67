#include "report/layer.h"

#include <string.h>

/* As the loader's filters match: in any letter case, with a star at either end for any text. */
static bool matches(const char *name, const char *pattern, size_t length)
{
    const bool any_start = length && pattern[0] == '*';
    pattern += any_start;
    length -= any_start;
    const bool any_end = length && pattern[length - 1] == '*';
    length -= any_end;
    do {
        size_t same = 0;
        while (same < length && (name[same] | ' ') == (pattern[same] | ' ') && name[same])
            same++;
        if (same == length && (any_end || !name[length]))
            return true;
    } while (any_start && *name++);
    return false;
}

bool layer_is_listed(const char *name, const char *list)
{
    while (list && *list) {
        const size_t length = strcspn(list, ",:;");
        if (matches(name, list, length))
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

bool layer_is_harmless(const char *name)
{
    return layer_is_listed(name, "VK_LAYER_KHRONOS_validation,VK_LAYER_MESA_device_select,"
                                 "VK_LAYER_MESA_anti_lag,VK_LAYER_NV_optimus,VK_LAYER_NV_present,"
                                 "VK_LAYER_AMD_switchable_graphics*");
}
