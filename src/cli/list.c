#include "cli/supervise.h"
#include "output/adapter_list.h"

static int run(const struct arguments *arguments, struct error *error)
{
    struct report found = {0};
    struct supervisor *supervisor = supervise_begin(arguments, NULL);
    if (supervise_enumerate(supervisor, arguments, &found, error)) {
        struct adapter *adapters = arena_alloc(&found.arena, found.adapter_count, sizeof *adapters);
        for (size_t i = 0; i < found.adapter_count; i++)
            adapters[i] = found.adapters[i].adapter;
        if (arguments->options[OPTION_JSON].given)
            output_adapters_json(stdout, adapters, found.adapter_count);
        else
            output_adapters_text(stdout, adapters, found.adapter_count);
    }
    report_finish(&found);
    return supervise_end(supervisor, error);
}

const struct command list_command = {
    .name = "list",
    .summary = "List the adapters of this machine",
    .description = "Lists every adapter with what its driver advertises, and runs no kernel. "
                   "Exits with 4 if there is none, and with 5 if a driver crashed or hung.",
    .options = {OPTION_ADAPTER, OPTION_RUNTIME, OPTION_API, OPTION_JSON, OPTION_DEADLINE},
    .examples = {{"list", "What there is to probe."},
                 {"list --adapter nvidia --json", "One vendor's adapters, for a script."},
                 {"list --runtime wgpu", "The adapters as wgpu has them."}},
    .run = run,
};
