#include "cli/source.h"
#include "output/comparison_output.h"
#include "run/selection.h"
#include "store/store.h"

struct latest_runs {
    const char *ids[2];
    size_t count;
    struct arena arena;
};

static bool remember(void *context, const struct stored_run *run)
{
    struct latest_runs *latest = context;
    latest->ids[latest->count++] = arena_string(&latest->arena, run->report.id);
    return latest->count < ARRAY_LENGTH(latest->ids);
}

static bool load_latest_two(const struct arguments *arguments, struct report *before,
                            struct report *after, struct error *error)
{
    struct latest_runs latest = {0};
    const struct store_selection selection = {.newest_first = true};
    struct store *store = store_open(arguments->options[OPTION_DB].text, STORE_READ, error);
    const bool ok = store && store_each(store, &selection, remember, &latest, error) &&
                    (latest.count == 2 ||
                     FAIL(error, ERROR_INPUT,
                          "fewer than two runs are saved; probe again, or name two reports")) &&
                    store_load(store, latest.ids[1], before, error) &&
                    store_load(store, latest.ids[0], after, error);
    store_close(store);
    arena_finish(&latest.arena);
    return ok;
}

static bool load(const struct arguments *arguments, struct report *before, struct report *after,
                 struct error *error)
{
    if (arguments->options[OPTION_WITH].given && arguments->operand_count < 2) {
        if (!source_load(arguments, arguments->operands[0], before, error))
            return false;
        *after = *before;
        after->arena = (struct arena){0};
        return true;
    }
    if (!arguments->operand_count)
        return load_latest_two(arguments, before, after, error);
    return source_load(arguments, arguments->operands[0], before, error) &&
           source_load(arguments, arguments->operands[1], after, error);
}

static int run(const struct arguments *arguments, struct error *error)
{
    const struct option_value *options = arguments->options;
    const char *selector = options[OPTION_ADAPTER].text, *other = options[OPTION_WITH].text;
    struct report before = {0}, after = {0};
    if (load(arguments, &before, &after, error) && select_adapters(&before, selector, error) &&
        select_adapters(&after, other ? other : selector, error)) {
        if (other && (before.adapter_count != 1 || after.adapter_count != 1))
            error_set(error, ERROR_INPUT, "--adapter and --with must each choose one adapter");
    }
    if (!error->code) {
        struct comparison comparison;
        comparison_init(&comparison, &(struct comparison_params){.before = &before,
                                                                 .after = &after,
                                                                 .pair_lone_adapters = true});
        (options[OPTION_JSON].given ? output_comparison_json
                                    : output_comparison_text)(stdout, &comparison, NULL);
        comparison_finish(&comparison);
    }
    report_finish(&before);
    report_finish(&after);
    return (int)error->code;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "[EARLIER [LATER]]",
    .max_operands = 2,
    .summary = "Compare two runs, adapters or report files",
    .description = "Shows what differs between two runs or report files. LATER is the latest run "
                   "by default, and EARLIER the one before it. Adapters pair by device, or as they "
                   "are if each side has one. Exits with 0 whatever differs.",
    .options = {OPTION_ADAPTER, OPTION_WITH, OPTION_JSON},
    .examples = {{"diff", "What changed between the last two runs."},
                 {"diff old.json new.json", "Two reports, from any machines."},
                 {"diff --adapter 0 --with 1", "Two adapters of the latest run."}},
    .run = run,
};
