#include "cli/query_identity.h"

#include "advice/typed.h"
#include "cli/supervise.h"
#include "describe/describe.h"
#include "files/files.h"
#include "output/words.h"
#include "run/selection.h"
#include "text/text.h"

#include <stdlib.h>

/* With none of these, --runtime chooses among this machine's adapters, and so does --api beside it
 * or beside --adapter. */
static const enum option_id identity_options[] = {
    OPTION_VENDOR, OPTION_DEVICE,      OPTION_NAME, OPTION_TYPE,
    OPTION_DRIVER, OPTION_DRIVER_INFO, OPTION_OS,   OPTION_OS_VERSION,
};

static bool apply_options(const struct arguments *arguments, struct identity *identity,
                          struct arena *arena, struct error *error)
{
    const struct option_value *options = arguments->options;
    if (options[OPTION_TYPE].given)
        identity->type = (enum adapter_type)(ADAPTER_OTHER + options[OPTION_TYPE].number);
    const struct typed_identity typed = {
        .prefix = "--",
        .api = options[OPTION_API].text,
        .vendor = options[OPTION_VENDOR].text,
        .device = options[OPTION_DEVICE].text,
        .name = options[OPTION_NAME].text,
        .driver = options[OPTION_DRIVER].text,
        .driver_info = options[OPTION_DRIVER_INFO].text,
        .os = options[OPTION_OS].text,
        .os_version = options[OPTION_OS_VERSION].text,
        .runtime = options[OPTION_RUNTIME].text,
    };
    return typed_identity_apply(&typed, identity, arena, error);
}

/* An answer is for one adapter, and guessing which could give the wrong one's yes. */
static bool choose(const struct adapter *adapters, size_t count, const char *selector,
                   const char *place, struct adapter *adapter, struct arena *arena,
                   struct error *error)
{
    size_t chosen = 0;
    const char **lines = arena_alloc(arena, count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        struct adapter named = adapters[i];
        if (!named.identity.name)
            named.identity.name = "an unnamed one";
        lines[i] = arena_format(arena, "%u for %s (%s)", named.local.index, named.identity.name,
                                named.identity.api);
        if (adapter_selected(&named, selector) && !chosen++)
            *adapter = adapter_copy(&adapters[i], arena);
    }
    if (!chosen)
        return FAIL(error, ERROR_INPUT, "%s has no adapter '%s'; choose with --adapter %s", place,
                    selector, text_list(lines, count, arena));
    return chosen == 1 || FAIL(error, ERROR_INPUT,
                               "%s has several adapters; choose one by index, with --adapter %s",
                               place, text_list(lines, count, arena));
}

static bool from_description(const struct arguments *arguments, struct adapter *adapter,
                             struct arena *arena, struct error *error)
{
    const char *path = arguments->options[OPTION_DESCRIBE].text;
    size_t length;
    char *text = input_read(path, DESCRIBE_MAX_BYTES, &length, error);
    if (!text)
        return false;
    struct description description;
    const bool ok = describe_parse(text, length, &description, arena, error);
    free(text);
    if (!ok) {
        error_prefix(error, "%s", input_name(path));
        return false;
    }
    struct adapter *adapters = arena_alloc(arena, description.count, sizeof *adapters);
    for (uint32_t i = 0; i < description.count; i++) {
        const struct described_adapter *described = &description.adapters[i];
        adapters[i].identity = described->identity;
        adapters[i].advertised = described->advertised;
        adapters[i].local.index = described->index.known ? described->index.value : i;
    }
    return choose(adapters, description.count, arguments->options[OPTION_ADAPTER].text,
                  input_name(path), adapter, arena, error);
}

static int from_this_machine(const struct arguments *arguments, struct adapter *adapter,
                             struct arena *arena, struct error *error)
{
    struct report found = {0};
    struct supervisor *supervisor = supervise_begin(arguments, NULL);
    const char *selector = arguments->options[OPTION_ADAPTER].text;
    if (supervise_enumerate(supervisor, arguments, &found, error)) {
        struct adapter *adapters = arena_alloc(arena, found.adapter_count, sizeof *adapters);
        /* Direct Vulkan comes first. The same GPUs under another API count only if asked for. */
        const bool direct =
            !found.adapters->adapter.identity.runtime && !arguments->options[OPTION_API].given;
        size_t count = 0;
        for (size_t i = 0; i < found.adapter_count; i++)
            if (!direct || !found.adapters[i].adapter.identity.runtime)
                adapters[count++] = found.adapters[i].adapter;
        choose(adapters, count, NULL, "this machine", adapter, arena, error);
    }
    report_finish(&found);
    const int status = supervise_end(supervisor, error);
    /* Another driver's failure does not touch an adapter that was asked for and found. */
    return status == ERROR_ADAPTER_FAILED && selector && !error->code ? 0 : status;
}

int query_identity(const struct arguments *arguments, struct adapter *adapter, struct arena *arena,
                   struct error *error)
{
    *adapter = (struct adapter){.identity.api = "vulkan"};
    const struct option_value *options = arguments->options;
    bool by_options = options[OPTION_API].given && !options[OPTION_RUNTIME].given &&
                      !options[OPTION_ADAPTER].given;
    for (size_t i = 0; i < ARRAY_LENGTH(identity_options); i++)
        by_options |= options[identity_options[i]].given;
    if (options[OPTION_PROBE].given && (by_options || options[OPTION_DESCRIBE].given)) {
        error_set(
            error, ERROR_INPUT,
            "--probe measures an adapter of this machine; choose it with --adapter, and leave "
            "out --describe and options such as --name and --vendor");
        return ERROR_INPUT;
    }
    if (options[OPTION_DESCRIBE].given) {
        if (!from_description(arguments, adapter, arena, error))
            return (int)error->code;
    } else if (!by_options) {
        return from_this_machine(arguments, adapter, arena, error);
    } else if (options[OPTION_ADAPTER].given) {
        error_set(error, ERROR_INPUT,
                  "give either --adapter or options such as --name and --vendor, not both");
        return ERROR_INPUT;
    }
    return apply_options(arguments, &adapter->identity, arena, error) ? 0 : (int)error->code;
}
