#include "run/probe_job.h"

#include "report/names.h"
#include "report/report_json.h"
#include "survey/schedule.h"

struct probe_job {
    struct supervisor *supervisor;
    const struct probe_job_params *params;
    size_t adapter;
    struct schedule schedule;
    struct step step;
    unsigned pauses; /* what supervisor_pauses() gave when that step began */
};

static const char *next_family(void *context)
{
    struct probe_job *job = context;
    if (!schedule_next(&job->schedule, &job->step))
        return NULL;
    if (!job->step.family)
        return JOB_REHEARSAL;
    job->pauses = supervisor_pauses(job->supervisor);
    job->params->on_family(job->params->context, job->adapter, job->step.family,
                           job->schedule.count);
    return job->step.family->name;
}

/* The earlier traits go with each family, so a new worker carries on as the old one would have. */
static void write_input(void *context, struct json_writer *writer)
{
    const struct probe_job *job = context;
    const struct report *report = job->params->report;
    const struct report_adapter *adapter = &report->adapters[job->adapter];
    if (job->step.family)
        json_write_string(writer, "family", job->step.family->name);
    else
        json_write_integer(writer, "rehearsed", job->step.rehearsed);
    json_write_string(writer, "level", level_names[report->level]);
    json_write_integer(writer, "seed", report->seed);
    json_write_boolean(writer, "allow_device_loss", job->params->allow_device_loss);
    json_begin_object(writer, "earlier");
    for (size_t i = 0; i < adapter->trait_count; i++)
        trait_write(writer, &adapter->traits[i], NULL);
    json_end_object(writer);
}

static void add_trait(void *context, const struct trait *trait)
{
    const struct probe_job *job = context;
    struct trait kept = *trait;
    if (kept.failure == FAILURE_DEVICE_LOST && supervisor_pauses(job->supervisor) != job->pauses) {
        kept.failure = FAILURE_DRIVER;
        kept.reason = "the device was lost after a pause in the run, perhaps because the machine "
                      "was suspended; probe again";
    }
    report_add_trait(job->params->report, job->adapter, &kept);
    job->params->on_trait(job->params->context, job->adapter, &kept);
}

static void take_result(void *context, const struct json *result)
{
    traits_each(result, add_trait, context);
}

static bool end_family(void *context, enum failure failure, const char *reason)
{
    const struct probe_job *job = context;
    const struct report_adapter *adapter = &job->params->report->adapters[job->adapter];
    bool ran = failure != FAILURE_NONE;
    for (size_t i = 0; job->step.family && i < job->step.family->trait_count; i++) {
        const char *name = job->step.family->traits[i].name;
        const struct trait *found = trait_find(adapter->traits, adapter->trait_count, name);
        ran |= found && found->status != TRAIT_SKIPPED;
        const struct trait missing = trait_not_reached(name, failure, reason);
        if (!found)
            add_trait(context, &missing);
    }
    return ran;
}

void probe_job_run(struct supervisor *supervisor, const struct probe_job_params *params)
{
    const struct report *report = params->report;
    struct arena arena = {0};
    struct probe_job *states = arena_alloc(&arena, report->adapter_count, sizeof *states);
    struct job *jobs = arena_alloc(&arena, report->adapter_count, sizeof *jobs);
    for (size_t i = 0; i < report->adapter_count; i++) {
        states[i] = (struct probe_job){.supervisor = supervisor,
                                       .params = params,
                                       .adapter = i,
                                       .schedule = schedule_for(families_listed(&report->families),
                                                                &report->adapters[i].adapter)};
        jobs[i] = (struct job){.adapter_index = report->adapters[i].adapter.local.index,
                               .kind = "probe",
                               .level = report->level,
                               .next = next_family,
                               .write_input = write_input,
                               .result = take_result,
                               .end = end_family,
                               .context = &states[i]};
    }
    supervisor_run(supervisor, jobs, report->adapter_count);
    arena_finish(&arena);
}
