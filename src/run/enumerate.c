/* Finding the adapters of each route, with all drivers at once or else with one at a time. */
#include "run/child.h"
#include "run/loader/manifests.h"
#include "run/selection.h"

#include <string.h>

static void await(struct child *child)
{
    while (child->state == CHILD_BUSY)
        uv_run(&child->supervisor->loop, UV_RUN_ONCE);
}

static void add_adapters(struct supervisor *supervisor, const struct child *child,
                         const char *manifest)
{
    for (size_t i = 0; i < child->adapters.count; i++) {
        const size_t index = supervisor->adapter_count++;
        supervisor->adapters = arena_grow(&supervisor->arena, supervisor->adapters, index,
                                          sizeof *supervisor->adapters);
        struct known_adapter *known = &supervisor->adapters[index];
        *known = (struct known_adapter){
            .found = child->adapters.items[i], .wgpu_api = child->wgpu_api, .manifest = manifest};
        known->found.adapter.local.index = (uint32_t)index;
        known->found.adapter.local.is_default = index == 0;
    }
}

static void blame_driver(struct supervisor *supervisor, const char *manifest, const char *reason)
{
    supervisor->failed = true;
    supervisor_notice(supervisor, "leaving out the driver of %s: %s", manifest, reason);
}

/* Each driver has a worker of its own, all at once, so that several hangs cost one deadline. */
static void enumerate_apart(struct supervisor *supervisor, const char *wgpu_api,
                            const struct name_list *manifests)
{
    struct child **children =
        arena_alloc(&supervisor->arena, manifests->count, sizeof(struct child *));
    for (size_t i = 0; i < manifests->count; i++)
        children[i] = child_start(supervisor, wgpu_api, manifests->names[i]);
    for (size_t i = 0; i < manifests->count; i++) {
        await(children[i]);
        add_adapters(supervisor, children[i], manifests->names[i]);
        if (children[i]->failure)
            blame_driver(supervisor, manifests->names[i], children[i]->reason);
        child_dismiss(children[i]);
    }
}

/* Adds the adapters of one route. It takes over `child`, which was started with all drivers. */
static bool find_on_route(struct supervisor *supervisor, struct child *child, struct error *error)
{
    const size_t count_before = supervisor->adapter_count;
    await(child);
    add_adapters(supervisor, child, NULL);
    if (child->adapters.count && !supervisor->spare)
        supervisor->spare = child;
    else
        child_dismiss(child);
    if (child->adapters.count)
        return true;
    const enum failure failure = child->failure;
    const char *api = child->wgpu_api, *reason = child->reason;
    const bool on_vulkan = !api || strcmp(api, "vulkan") == 0;

    /* A driver that merely returns an error can hide the others' adapters too. */
    const struct name_list manifests = driver_manifests(&supervisor->arena);
    if (on_vulkan && manifests.count > 1 && !supervisor->stop_reason)
        enumerate_apart(supervisor, api, &manifests);
    if (supervisor->stop_reason)
        return FAIL(error, ERROR_ADAPTER_FAILED, "%s", supervisor->stop_reason);
    if (supervisor->adapter_count > count_before && !supervisor->failed)
        supervisor_notice(
            supervisor,
            "the drivers could not be loaded together, so each is loaded on its own: %s", reason);
    if (supervisor->adapter_count > count_before)
        return true;
    if (!failure)
        return FAIL(error, ERROR_NO_ADAPTER, "%s", reason);
    if (!on_vulkan)
        return FAIL(error, ERROR_ADAPTER_FAILED, "cannot list the %s adapters: %s", api, reason);
    return FAIL(error, ERROR_ADAPTER_FAILED,
                "cannot list the adapters of %s: %s; reinstall the driver, or name another in "
                "VK_DRIVER_FILES",
                manifests.count == 1 ? manifests.names[0] : "any driver", reason);
}

/* With no adapter at all, the error gives each route's cause once. */
static bool fail_on_all(const struct error *causes, size_t count, struct error *error)
{
    *error = causes[0];
    for (size_t i = 1; i < count; i++) {
        const struct error so_far = *error;
        if (!strstr(so_far.message, causes[i].message))
            error_set(error, MAXIMUM(so_far.code, causes[i].code), "%s. Also, %s", so_far.message,
                      causes[i].message);
    }
    return false;
}

static bool find_adapters(struct supervisor *supervisor, const struct routes *routes,
                          struct error *error)
{
    struct child *children[MOST_ROUTES];
    struct error causes[MOST_ROUTES] = {0};
    const size_t count = routes->count;
    for (size_t i = 0; i < count; i++)
        children[i] = child_start(supervisor, routes->wgpu_apis[i], NULL);
    size_t fruitless = 0;
    for (size_t i = 0; i < count; i++)
        fruitless += !find_on_route(supervisor, children[i], &causes[fruitless]);
    if (fruitless && (!supervisor->adapter_count || supervisor->stop_reason))
        return fail_on_all(causes, fruitless, error);
    for (size_t i = 0; i < fruitless; i++) {
        const bool failed = causes[i].code == ERROR_ADAPTER_FAILED;
        supervisor->failed |= failed;
        if (failed || routes->named)
            supervisor_notice(supervisor, "%s", causes[i].message);
    }
    return true;
}

bool supervisor_enumerate(struct supervisor *supervisor, const struct routes *routes,
                          const char *selector, struct report *report, struct error *error)
{
    if (!find_adapters(supervisor, routes, error))
        return false;
    for (size_t i = 0; i < supervisor->adapter_count; i++) {
        const struct report_adapter *found = &supervisor->adapters[i].found;
        struct report_adapter *added = report_add_adapter(report, &found->adapter);
        for (size_t name = 0; name < found->altered_by.count; name++)
            name_list_add(&added->altered_by, found->altered_by.names[name], &report->arena);
    }
    return select_adapters(report, selector, error);
}
