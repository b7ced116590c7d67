#include "gpu/webgpu/api.h"

#include <stdio.h>
#include <string.h>

#ifdef GPUTRAITS_WEBGPU_HEADERS
#define CHECK_TYPE(result, name, ...)                                                              \
    _Static_assert(_Generic(&wgpu##name, result(*)(__VA_ARGS__) : 1, default : 0), #name);
WEBGPU_FUNCTIONS(CHECK_TYPE)
#endif

/* C has no cast from a pointer to data to a pointer to a function. */
static bool take(void *function, const void *found)
{
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

bool webgpu_api_init(struct webgpu_api *api, webgpu_finder *find, void *context,
                     struct error *error)
{
    uint32_t (*get_version)(void);
    if (!take(&get_version, find(context, "wgpuGetVersion")))
        return FAIL(error, ERROR_NO_ADAPTER,
                    "the library is not wgpu-native; use wgpu-native " WEBGPU_RELEASE);
    const uint32_t version = get_version();
    snprintf(api->runtime, sizeof api->runtime, "wgpu %u.%u.%u", version >> 24,
             version >> 16 & 0xff, version >> 8 & 0xff);
    if (version >> 24 != WEBGPU_MAJOR_VERSION)
        return FAIL(error, ERROR_NO_ADAPTER,
                    "the library is %s, whose interface is not that of version %d; use "
                    "wgpu-native " WEBGPU_RELEASE,
                    version ? api->runtime : "a wgpu of no stated version", WEBGPU_MAJOR_VERSION);

    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ROW(result, name, ...) {"wgpu" #name, offsetof(struct webgpu_api, name)},
        WEBGPU_FUNCTIONS(ROW)};
    for (size_t i = 0; i < ARRAY_LENGTH(functions); i++)
        if (!take((char *)api + functions[i].offset, find(context, functions[i].name)))
            return FAIL(error, ERROR_NO_ADAPTER, "%s lacks %s; use wgpu-native " WEBGPU_RELEASE,
                        api->runtime, functions[i].name);
    return true;
}
