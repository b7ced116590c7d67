#include "cli/litmus_file.h"
#include "cli/supervise.h"
#include "output/litmus_output.h"
#include "run/litmus_job.h"

enum { USUAL_ITERATIONS = 20, PROGRESS_STEPS = 20 };

struct observer {
    struct progress progress;
    size_t total;
};

static void on_test(void *context, const struct litmus_scorecard *scorecard, size_t done)
{
    struct observer *observer = context;
    if (done % MAXIMUM(observer->total / PROGRESS_STEPS, 1) == 0 && done < observer->total)
        progress_step(&observer->progress, done, observer->total, "%s: litmus tests",
                      scorecard->identity->name);
}

static struct litmus_plan plan_of(const struct option_value *options)
{
    const unsigned published =
        1u << MAPPING_PLAIN | 1u << MAPPING_ROUND_ROBIN | 1u << MAPPING_CHUNKED;
    return (struct litmus_plan){
        .mappings =
            options[OPTION_MAPPING].given ? 1u << options[OPTION_MAPPING].number : published,
        .iterations =
            options[OPTION_ITERATIONS].given ? options[OPTION_ITERATIONS].number : USUAL_ITERATIONS,
        .workgroups = options[OPTION_WORKGROUPS].number,
        .separate = options[OPTION_SEPARATE].given,
        .seed = options[OPTION_SEED].given ? options[OPTION_SEED].number : (uint32_t)uv_hrtime(),
    };
}

/* Tells whether every adapter ran every test. */
static bool run_suite(const struct arguments *arguments, struct supervisor *supervisor,
                      struct litmus_job_params *params, struct observer *observer)
{
    observer->total = params->file->count * params->report->adapter_count;
    const struct litmus_run run = {.file = params->file,
                                   .plan = params->plan,
                                   .scorecards = litmus_job_run(supervisor, params),
                                   .scorecard_count = params->report->adapter_count};
    progress_clear(&observer->progress);
    if (arguments->options[OPTION_JSON].given)
        output_litmus_json(stdout, &run);
    else
        output_litmus_text(stdout, &run, arguments->options[OPTION_VERBOSE].given);
    for (size_t i = 0; i < run.scorecard_count; i++)
        if (run.scorecards[i].unfinished)
            return false;
    return true;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct report report;
    report_init(&report);
    struct litmus_file file;
    if (!litmus_file_load(arguments->operands[0], &report.arena, &file, error)) {
        report_finish(&report);
        return (int)error->code;
    }
    struct observer observer;
    progress_init(&observer.progress);
    const struct routes direct_vulkan = {.count = 1};
    struct supervisor *supervisor = supervise_begin(arguments, &observer.progress);
    struct litmus_job_params params = {.report = &report,
                                       .file = &file,
                                       .plan = plan_of(arguments->options),
                                       .on_test = on_test,
                                       .context = &observer};
    if (supervisor_enumerate(supervisor, &direct_vulkan, arguments->options[OPTION_ADAPTER].text,
                             &report, error) &&
        !run_suite(arguments, supervisor, &params, &observer))
        error_set(error, ERROR_ADAPTER_FAILED, "not every test was run; the results say why");
    report_finish(&report);
    return supervise_end(supervisor, error);
}

const struct command litmus_run_command = {
    .name = "litmus run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run litmus programs on every adapter, with bounded waits",
    .description =
        "Runs each program of a suite under the plain, round_robin and chunked mappings, "
        "confirms its stalls on a much longer budget, and says which progress models "
        "they violate. FILE is as for 'litmus classify'. Nothing is saved. Exits with 0 "
        "whatever stalls, and 5 if an adapter could not run every test.",
    .options = {OPTION_ADAPTER, OPTION_MAPPING, OPTION_ITERATIONS, OPTION_WORKGROUPS,
                OPTION_SEPARATE, OPTION_SEED, OPTION_JSON, OPTION_VERBOSE, OPTION_TIMEOUT,
                OPTION_DEADLINE, OPTION_RETRY_CRASHED, OPTION_ALLOW_NO_JOURNAL},
    .examples = {{"litmus run suite.json", "Count the stalls and the violations."},
                 {"litmus run suite.json --mapping lanes --json",
                  "What would happen if workgroups were merged into one subgroup."}},
    .run = run,
};
