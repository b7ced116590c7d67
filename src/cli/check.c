#include "cli/check_cores.h"
#include "cli/check_input.h"
#include "cli/check_retry.h"
#include "cli/check_verdict.h"
#include "cli/routes.h"
#include "cli/source.h"
#include "compare/pairing.h"
#include "files/files.h"
#include "output/report_output.h"
#include "probes/catalogue.h"
#include "run/selection.h"

enum { EXIT_DIFFERS = 1 };

struct check {
    const struct arguments *arguments;
    struct report baseline, report;
    struct expectations expectations;
    struct routes routes;
    struct name_list notes; /* in the report's arena */
    const char *obstacle;   /* why nothing was probed, where that is no error */
    bool probed;
};

/* A first baseline has only itself to be compared with. */
static struct comparison_params comparing(const struct check *check)
{
    return (struct comparison_params){
        .before = check->baseline.adapter_count ? &check->baseline : &check->report,
        .after = &check->report,
        .expectations = &check->expectations,
        .allow_device_loss = check->arguments->options[OPTION_ALLOW_DEVICE_LOSS].given,
    };
}

static void keep_baseline_adapters(struct check *check)
{
    struct report *report = &check->report;
    const struct report *baseline = comparing(check).before;
    const struct report_adapter **partners = pair_adapters(baseline, report, &report->arena);
    size_t kept = 0;
    for (size_t i = 0; i < report->adapter_count; i++) {
        bool paired = false;
        for (size_t j = 0; j < baseline->adapter_count; j++)
            paired |= partners[j] == &report->adapters[i];
        if (paired)
            report->adapters[kept++] = report->adapters[i];
        else
            name_list_add(&check->notes,
                          arena_format(&report->arena, "Not checked, as the baseline lacks it: %s.",
                                       report->adapters[i].adapter.identity.name),
                          &report->arena);
    }
    report->adapter_count = kept;
}

static bool choose_adapters(struct check *check, struct error *error)
{
    const char *expected = check->arguments->options[OPTION_EXPECT_ADAPTER].text;
    if (!check->report.adapter_count)
        return FAIL(error, ERROR_NO_ADAPTER, "the report has no adapter");
    if (!expect_adapter(&check->report, expected, error))
        return false;
    keep_baseline_adapters(check);
    return expect_adapter(&check->report, expected, error) ||
           FAIL(error, ERROR_NO_ADAPTER, "the expected adapter '%s' is not in the baseline",
                expected);
}

static bool plan_like_baseline(struct check *check, struct error *error)
{
    const struct option_value *options = check->arguments->options;
    const struct report *baseline = &check->baseline;
    struct report *report = &check->report;
    if (!baseline->id)
        return true;
    if (!options[OPTION_LEVEL].given)
        report->level = baseline->level;
    report->seed = baseline->seed;
    /* Without its label, a new baseline would lose the PCI addresses that tell twins apart. */
    if (!report->label && options[OPTION_UPDATE].given)
        report->label = baseline->label;
    /* The traits of a family that this version lacks will show as missing. */
    const char *names = catalogue_at(0)->name;
    for (size_t i = 0; i < baseline->families.count; i++)
        if (catalogue_family(baseline->families.names[i]))
            names = arena_format(&report->arena, "%s,%s", names, baseline->families.names[i]);
    return options[OPTION_ONLY].given || !baseline->families.count ||
           select_families(names, &report->families, &report->arena, error);
}

static void probe(struct check *check, struct supervisor *supervisor, struct progress *progress,
                  struct error *error)
{
    const struct arguments *arguments = check->arguments;
    if (!supervisor_enumerate(supervisor, &check->routes, arguments->options[OPTION_ADAPTER].text,
                              &check->report, error) ||
        !choose_adapters(check, error)) {
        check->report.adapter_count = 0;
        return;
    }
    check->obstacle = check_lacks_cores(&check->baseline, &check->report, &check->expectations);
    if (check->obstacle) /* With nothing to compare, the outputs give the cause alone. */
        check->baseline.adapter_count = check->report.adapter_count = 0;
    check->probed = check->report.adapter_count > 0;
    if (check->probed) {
        struct probe_run run = {.arguments = arguments,
                                .supervisor = supervisor,
                                .progress = progress,
                                .report = &check->report,
                                .error = error};
        const struct comparison_params params = comparing(check);
        probe_run_begin(&run);
        check_retry(&run, &params, &check->notes);
        probe_run_end(&run);
    }
    const int status = error->code ? 0 : supervisor_exit_code(supervisor);
    if (status == ERROR_STORAGE)
        error_set(error, ERROR_STORAGE,
                  "a GPU was not probed, because the journal could not be written");
    else if (status)
        error_set(error, ERROR_ADAPTER_FAILED, "%s",
                  supervisor_stopped(supervisor) ? "the run was interrupted, or reached --timeout"
                                                 : "a driver or a probe failed");
}

static void accept_report(struct check *check, struct error *error)
{
    if (!select_adapters(&check->report, check->arguments->options[OPTION_ADAPTER].text, error) ||
        !choose_adapters(check, error))
        check->report.adapter_count = 0;
    else if (!check->report.complete)
        error_set(error, ERROR_ADAPTER_FAILED, "the report is of an interrupted run");
}

static bool write_report(const char *path, const struct report *report, struct error *error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    output_report_json(file.stream, report);
    return output_file_commit(&file, error);
}

/* Does --update too, so that the summary can say whether it was done. */
static struct gate_result judge(const struct check *check, struct comparison *comparison,
                                struct error *error)
{
    const struct option_value *options = check->arguments->options;
    const bool updating = options[OPTION_UPDATE].given;
    if (!error->code && comparison->totals[CHANGE_ERROR])
        error_set(error, ERROR_ADAPTER_FAILED, "a probe failed");
    const struct gate_result result =
        check_verdict(comparison, updating, error->code ? error->message : check->obstacle);
    if (updating && result.passed &&
        !write_report(options[OPTION_BASELINE].text, &check->report, error))
        return check_verdict(comparison, updating, error->message);
    return result;
}

/* A file that cannot be written does not cost the others. */
static void write_results(const struct check *check, const struct comparison *comparison,
                          const struct gate_result *result, struct error *error)
{
    const struct option_value *options = check->arguments->options;
    static const enum option_id files[] = {OPTION_OUTPUT, OPTION_JUNIT, OPTION_MARKDOWN};
    bool printed = false;
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        if (!options[files[i]].given || (files[i] == OPTION_OUTPUT && !check->probed))
            continue;
        struct error failure;
        struct output_file file;
        if (!output_file_open(&file, options[files[i]].text, &failure)) {
            command_fail_again(error, &failure);
            continue;
        }
        printed |= file.stream == stdout;
        if (files[i] == OPTION_OUTPUT)
            output_report_json(file.stream, &check->report);
        else if (files[i] == OPTION_JUNIT)
            output_comparison_junit(file.stream, comparison, result);
        else
            output_comparison_markdown(file.stream, comparison, result);
        if (!output_file_commit(&file, &failure))
            command_fail_again(error, &failure);
    }
    if (!printed && options[OPTION_JSON].given)
        output_comparison_json(stdout, comparison, result);
    else if (!printed)
        output_comparison_text(stdout, comparison, result);
}

/* Tells whether the check passed. */
static bool conclude(const struct check *check, struct error *error)
{
    const struct comparison_params params = comparing(check);
    struct comparison comparison;
    comparison_init(&comparison, &params);
    for (size_t i = 0; i < check->notes.count; i++)
        name_list_add(&comparison.notes, check->notes.names[i], &comparison.arena);
    const struct gate_result result = judge(check, &comparison, error);
    write_results(check, &comparison, &result, error);
    comparison_finish(&comparison);
    return result.passed;
}

static int check_file(struct check *check, struct error *error)
{
    if (!source_load_file(check->arguments->options[OPTION_REPORT].text, &check->report, error))
        return (int)error->code;
    accept_report(check, error);
    const bool passed = conclude(check, error);
    return error->code ? (int)error->code : passed ? 0 : EXIT_DIFFERS;
}

static int check_machine(struct check *check, struct error *error)
{
    report_init(&check->report);
    if (!probe_run_plan(check->arguments, &check->report, error) ||
        !plan_like_baseline(check, error) ||
        !routes_choose(check->arguments, &check->baseline, &check->routes, error))
        return (int)error->code;
    struct progress progress;
    progress_init(&progress);
    struct supervisor *supervisor = supervise_begin(check->arguments, &progress);
    probe(check, supervisor, &progress, error);
    const bool passed = conclude(check, error);
    const int status = supervise_end(supervisor, error);
    return status ? status : passed ? 0 : EXIT_DIFFERS;
}

/* A check that probed less than its baseline would guard less. */
static bool check_plan_options(const struct option_value *options, struct error *error)
{
    if (options[OPTION_REPORT].given &&
        (options[OPTION_RUNTIME].given || options[OPTION_API].given))
        return FAIL(error, ERROR_INPUT,
                    "--runtime and --api choose what to probe, so they do not go with --report");
    return !(options[OPTION_LEVEL].given || options[OPTION_ONLY].given) ||
           (options[OPTION_UPDATE].given && !options[OPTION_REPORT].given) ||
           FAIL(error, ERROR_INPUT,
                "a check takes its level and families from the baseline; --level and --only are "
                "for making one, with --update and no --report");
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct check check = {.arguments = arguments};
    int status = ERROR_INPUT;
    if (check_plan_options(arguments->options, error) &&
        check_input_read(arguments, &check.baseline, &check.expectations, error))
        status = arguments->options[OPTION_REPORT].given ? check_file(&check, error)
                                                         : check_machine(&check, error);
    report_finish(&check.report);
    report_finish(&check.baseline);
    return status;
}

const struct command check_command = {
    .name = "check",
    .summary = "Probe, and fail if the results differ from a baseline",
    .description =
        "Probes the baseline's adapters at its level and families, measures again what is in "
        "doubt, and compares. Exits with 1 for a changed verdict, a missing trait or adapter, a "
        "figure that is worse than its tolerance, a result that stays inconclusive, a lower level, "
        "or a layer or setting that the baseline ran without; otherwise as probe does. --level and "
        "--only go with --update. --output saves the report as JSON.",
    .main_option = OPTION_BASELINE,
    .options = {OPTION_BASELINE,
                OPTION_REPORT,
                OPTION_UPDATE,
                OPTION_LEVEL,
                OPTION_ONLY,
                OPTION_EXPECTATIONS,
                OPTION_EXPECT_ADAPTER,
                OPTION_ADAPTER,
                OPTION_TRIES,
                OPTION_JUNIT,
                OPTION_MARKDOWN,
                OPTION_JSON,
                OPTION_OUTPUT,
                OPTION_LABEL,
                OPTION_NO_SAVE,
                OPTION_TIMEOUT,
                OPTION_DEADLINE,
                OPTION_RETRY_CRASHED,
                OPTION_ALLOW_NO_JOURNAL,
                OPTION_ALLOW_DEVICE_LOSS,
                OPTION_RUNTIME,
                OPTION_API},
    .examples = {{"check --baseline h100.json --update", "Make a baseline, or accept a change."},
                 {"check --baseline h100.json --expect-adapter H100 --junit junit.xml",
                  "Gate a CI job."},
                 {"check --baseline h100.json --report today.json",
                  "Judge a report, with no GPU."}},
    .run = run,
};
