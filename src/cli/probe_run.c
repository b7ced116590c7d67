#include "cli/probe_run.h"

#include "run/probe_job.h"
#include "run/selection.h"
#include "store/store.h"

#include <string.h>

/* Mending or redacting a text can lengthen it, and the report has to read back. */
enum { LABEL_MAX_BYTES = REPORT_MAX_TEXT / 4 };

struct observer {
    struct probe_run *run;
    const struct report *report;
    size_t families_begun;
};

static void stop_saving(struct probe_run *run)
{
    store_close(run->store);
    run->store = NULL;
}

static void save_trait(struct probe_run *run, size_t adapter, const struct trait *trait)
{
    if (run->store && !store_add_trait(run->store, run->report, adapter, trait, run->error))
        stop_saving(run);
}

static void on_family(void *context, size_t adapter, const struct family *family, size_t families)
{
    struct observer *observer = context;
    const struct report *report = observer->report;
    progress_step(observer->run->progress, observer->families_begun++,
                  families * report->adapter_count, "%s: %s",
                  report->adapters[adapter].adapter.identity.name, family->name);
}

static void on_trait(void *context, size_t adapter, const struct trait *trait)
{
    struct observer *observer = context;
    if (observer->report == observer->run->report)
        save_trait(observer->run, adapter, trait);
}

bool probe_run_plan(const struct arguments *arguments, struct report *report, struct error *error)
{
    const struct option_value *options = arguments->options;
    if (options[OPTION_LEVEL].given)
        report->level = (enum level)options[OPTION_LEVEL].number;
    report->seed = options[OPTION_SEED].given ? options[OPTION_SEED].number : (uint32_t)uv_hrtime();
    report->label = options[OPTION_LABEL].text;
    if (report->label && strlen(report->label) > LABEL_MAX_BYTES)
        return FAIL(error, ERROR_INPUT, "--label takes at most %d bytes", LABEL_MAX_BYTES);
    return !options[OPTION_ONLY].given ||
           select_families(options[OPTION_ONLY].text, &report->families, &report->arena, error);
}

void probe_run_aside(struct probe_run *run, struct report *other)
{
    probe_job_run(run->supervisor,
                  &(struct probe_job_params){
                      .report = other,
                      .allow_device_loss = run->arguments->options[OPTION_ALLOW_DEVICE_LOSS].given,
                      .on_family = on_family,
                      .on_trait = on_trait,
                      .context = &(struct observer){.run = run, .report = other},
                  });
    progress_clear(run->progress);
}

void probe_run_begin(struct probe_run *run)
{
    const struct option_value *options = run->arguments->options;
    if (!options[OPTION_NO_SAVE].given)
        run->store = store_open(options[OPTION_DB].text, STORE_WRITE, run->error);
    if (run->store && !store_add_report(run->store, run->report, NULL, run->error))
        stop_saving(run);
    probe_run_aside(run, run->report);
}

void probe_run_amend(struct probe_run *run, size_t adapter, const struct trait *trait)
{
    report_add_trait(run->report, adapter, trait);
    save_trait(run, adapter, trait);
}

void probe_run_end(struct probe_run *run)
{
    run->report->complete = !supervisor_stopped(run->supervisor);
    if (run->store && run->report->complete &&
        !store_mark_complete(run->store, run->report, run->error))
        stop_saving(run);
    stop_saving(run);
}
