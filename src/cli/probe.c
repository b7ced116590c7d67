#include "cli/probe_run.h"
#include "files/files.h"
#include "output/report_output.h"
#include "run/selection.h"

/* Tells whether the JSON went to standard output, where it goes too if the file fails. */
static bool write_file(const char *path, const struct report *report, struct error *error)
{
    struct error failure;
    struct output_file file;
    if (output_file_open(&file, path, &failure)) {
        const bool printed = file.stream == stdout;
        output_report_json(file.stream, report);
        if (printed || output_file_commit(&file, &failure))
            return printed;
    }
    command_fail_again(error, &failure);
    output_report_json(stdout, report);
    return true;
}

static void write_report(const struct arguments *arguments, const struct report *report,
                         struct error *error)
{
    const struct option_value *options = arguments->options;
    if (options[OPTION_OUTPUT].given && write_file(options[OPTION_OUTPUT].text, report, error))
        return;
    if (!options[OPTION_JSON].given)
        output_report_text(stdout, report, options[OPTION_VERBOSE].given);
    else if (!options[OPTION_OUTPUT].given)
        output_report_json(stdout, report);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct report report;
    report_init(&report);
    if (!probe_run_plan(arguments, &report, error)) {
        report_finish(&report);
        return (int)error->code;
    }
    struct progress progress;
    progress_init(&progress);
    struct supervisor *supervisor = supervise_begin(arguments, &progress);
    if (supervise_enumerate(supervisor, arguments, &report, error) &&
        expect_adapter(&report, arguments->options[OPTION_EXPECT_ADAPTER].text, error)) {
        struct probe_run probing = {.arguments = arguments,
                                    .supervisor = supervisor,
                                    .progress = &progress,
                                    .report = &report,
                                    .error = error};
        probe_run_begin(&probing);
        probe_run_end(&probing);
        write_report(arguments, &report, error);
    }
    report_finish(&report);
    return supervise_end(supervisor, error);
}

const struct command probe_command = {
    .name = "probe",
    .summary = "Run the probes on every adapter, and save the results",
    .description = "Runs the probes on every adapter, saves each result as it comes, and shows the "
                   "advice and traits. --output saves the report as JSON. Exits with 0 whatever is "
                   "violated, 4 if there is no adapter, 5 if a driver failed or a trait is an "
                   "error, and 6 if the results could not be saved.",
    .options = {OPTION_ADAPTER, OPTION_RUNTIME, OPTION_API, OPTION_EXPECT_ADAPTER, OPTION_ONLY,
                OPTION_LEVEL, OPTION_SEED, OPTION_LABEL, OPTION_JSON, OPTION_VERBOSE, OPTION_OUTPUT,
                OPTION_NO_SAVE, OPTION_TIMEOUT, OPTION_DEADLINE, OPTION_RETRY_CRASHED,
                OPTION_ALLOW_NO_JOURNAL, OPTION_ALLOW_DEVICE_LOSS},
    .examples = {{"probe", "Every adapter, at the standard level."},
                 {"probe --adapter 0 --only persistent_threads", "Just what one advice needs."},
                 {"probe --runtime wgpu", "In WGSL, as wgpu compiles it."},
                 {"probe --timeout 300 -o report.json", "Unattended, with a report to keep."}},
    .run = run,
};
