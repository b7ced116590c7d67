#include "cli/routes.h"

#include "advice/key.h"
#include "advice/typed.h"
#include "host/host.h"
#include "report/names.h"

#include <string.h>

static const char *const wgpu_apis[] = {"vulkan", "metal", "d3d12", "gl"};
_Static_assert(ARRAY_LENGTH(wgpu_apis) + 1 == MOST_ROUTES, "those, and direct Vulkan");

/* Tells whether wgpu has the API. Only Vulkan can be reached without it. */
static bool add(struct routes *routes, const char *api, bool through_wgpu)
{
    const int index = api ? name_index(wgpu_apis, ARRAY_LENGTH(wgpu_apis), api) : -1;
    if (index < 0)
        return false;
    const char *route = through_wgpu || strcmp(api, "vulkan") != 0 ? wgpu_apis[index] : NULL;
    for (size_t i = 0; i < routes->count; i++)
        if (routes->wgpu_apis[i] == route)
            return true;
    routes->wgpu_apis[routes->count++] = route;
    return true;
}

/* GL is left out, as wgpu's second choice: it would show most GPUs twice, and fails on many. */
static void add_usual(struct routes *routes, bool through_wgpu)
{
    add(routes, "vulkan", through_wgpu);
    if (strcmp(host_system_name(), "macos") == 0)
        add(routes, "metal", true);
    if (strcmp(host_system_name(), "windows") == 0)
        add(routes, "d3d12", true);
}

static bool add_named(struct routes *routes, const char *list, bool through_wgpu,
                      struct arena *arena, struct error *error)
{
    routes->named = true;
    do {
        const char *word = arena_prefix(arena, list, strcspn(list, ","));
        if (!add(routes, typed_api(word, arena), through_wgpu))
            return FAIL(error, ERROR_INPUT,
                        "--api takes vulkan, metal, d3d12 or gl for this machine's adapters, not "
                        "'%s'",
                        word);
        list += strlen(word);
    } while (*list++);
    return true;
}

static void add_like(struct routes *routes, const struct report *baseline)
{
    bool any_runtime = false;
    for (size_t i = 0; i < baseline->adapter_count; i++)
        any_runtime |= baseline->adapters[i].adapter.identity.runtime != NULL;
    for (size_t i = 0; any_runtime && i < baseline->adapter_count; i++) {
        const struct identity *identity = &baseline->adapters[i].adapter.identity;
        add(routes, identity->api, identity->runtime != NULL);
    }
    routes->named = routes->count > 0;
}

bool routes_choose(const struct arguments *arguments, const struct report *baseline,
                   struct routes *routes, struct error *error)
{
    const char *runtime = arguments->options[OPTION_RUNTIME].text;
    const char *apis = arguments->options[OPTION_API].text;
    struct arena arena = {0};
    bool ok = true;
    *routes = (struct routes){0};
    if (runtime && strcmp(key_fold(typed_text(runtime, &arena), &arena), "wgpu") != 0)
        ok = FAIL(error, ERROR_INPUT, "--runtime takes wgpu for this machine's adapters, not '%s'",
                  runtime);
    else if (apis)
        ok = add_named(routes, apis, runtime != NULL, &arena, error);
    else if (baseline && !runtime)
        add_like(routes, baseline);
    if (!routes->count)
        add_usual(routes, runtime != NULL);
    arena_finish(&arena);
    return ok;
}
