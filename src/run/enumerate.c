/* Finding the adapters, with all drivers at once or else with one at a time. */
#include "run/child.h"
#include "run/loader/manifests.h"
#include "run/selection.h"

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
        *known = (struct known_adapter){.found = child->adapters.items[i], .manifest = manifest};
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
static void enumerate_apart(struct supervisor *supervisor, const struct name_list *manifests)
{
    struct child **children =
        arena_alloc(&supervisor->arena, manifests->count, sizeof(struct child *));
    for (size_t i = 0; i < manifests->count; i++)
        children[i] = child_start(supervisor, manifests->names[i]);
    for (size_t i = 0; i < manifests->count; i++) {
        await(children[i]);
        add_adapters(supervisor, children[i], manifests->names[i]);
        if (children[i]->failure)
            blame_driver(supervisor, manifests->names[i], children[i]->reason);
        child_dismiss(children[i]);
    }
}

static bool find_adapters(struct supervisor *supervisor, struct error *error)
{
    struct child *child = child_start(supervisor, NULL);
    await(child);
    add_adapters(supervisor, child, NULL);
    if (child->adapters.count) {
        supervisor->spare = child;
        return true;
    }
    const enum failure failure = child->failure;
    const char *reason = child->reason;
    child_dismiss(child);

    /* A driver that merely returns an error can hide the others' adapters too. */
    const struct name_list manifests = driver_manifests(&supervisor->arena);
    if (manifests.count > 1 && !supervisor->stop_reason)
        enumerate_apart(supervisor, &manifests);
    if (supervisor->stop_reason)
        return FAIL(error, ERROR_ADAPTER_FAILED, "%s", supervisor->stop_reason);
    if (supervisor->adapter_count && !supervisor->failed)
        supervisor_notice(supervisor, "the drivers work apart, but not together: %s", reason);
    if (supervisor->adapter_count)
        return true;
    if (!failure)
        return FAIL(error, ERROR_NO_ADAPTER, "%s", reason);
    return FAIL(error, ERROR_ADAPTER_FAILED,
                "cannot list the adapters of %s: %s; reinstall the driver, or name another in "
                "VK_DRIVER_FILES",
                manifests.count == 1 ? manifests.names[0] : "any driver", reason);
}

bool supervisor_enumerate(struct supervisor *supervisor, const char *selector,
                          struct report *report, struct error *error)
{
    if (!find_adapters(supervisor, error))
        return false;
    for (size_t i = 0; i < supervisor->adapter_count; i++) {
        const struct report_adapter *found = &supervisor->adapters[i].found;
        struct report_adapter *added = report_add_adapter(report, &found->adapter);
        for (size_t name = 0; name < found->altered_by.count; name++)
            name_list_add(&added->altered_by, found->altered_by.names[name], &report->arena);
    }
    return select_adapters(report, selector, error);
}
