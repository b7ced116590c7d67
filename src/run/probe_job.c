#include "run/probe_job.h"

#include "report/names.h"
#include "report/report_json.h"

struct probe_job {
    struct supervisor *supervisor;
    const struct probe_job_params *params;
    struct name_list families;
    size_t adapter, step;
    const struct family *family; /* null while rehearsing */
    unsigned pauses;             /* before that family began */
};

/* Once `loop` has run, the kernels of all other families can be compiled at once. A CPU driver has
 * no idle cores for that. */
static bool rehearsal_is_next(const struct probe_job *job)
{
    const struct adapter *adapter = &job->params->report->adapters[job->adapter].adapter;
    return job->step == 1 && job->family && job->families.count > 2 &&
           adapter->identity.type != ADAPTER_CPU;
}

static const char *next_family(void *context)
{
    struct probe_job *job = context;
    if (job->step == job->families.count)
        return NULL;
    if (rehearsal_is_next(job)) {
        job->family = NULL;
        return JOB_REHEARSAL;
    }
    job->pauses = supervisor_pauses(job->supervisor);
    job->family = catalogue_family(job->families.names[job->step++]);
    job->params->on_family(job->params->context, job->adapter, job->family, job->families.count);
    return job->family->name;
}

/* The earlier traits go with each family, so a new worker carries on as the old one would have. */
static void write_input(void *context, struct json_writer *writer)
{
    const struct probe_job *job = context;
    const struct report *report = job->params->report;
    const struct report_adapter *adapter = &report->adapters[job->adapter];
    if (job->family)
        json_write_strings(writer, "families", &job->family->name, 1);
    else
        json_write_strings(writer, "families", job->families.names + job->step,
                           job->families.count - job->step);
    json_write_boolean(writer, "rehearsal", !job->family);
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
        kept.reason = "the device was lost after the run stood still, which suspending the machine "
                      "can cause; probe again";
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
    for (size_t i = 0; job->family && i < job->family->trait_count; i++) {
        const char *name = job->family->traits[i].name;
        const struct trait *found = trait_find(adapter->traits, adapter->trait_count, name);
        ran |= found && found->status != TRAIT_SKIPPED;
        if (!found)
            add_trait(context, &(struct trait){.name = name,
                                               .status = failure ? TRAIT_ERROR : TRAIT_SKIPPED,
                                               .failure = failure,
                                               .probe_version = job->family->version,
                                               .reason = reason});
    }
    return ran;
}

void probe_job_run(struct supervisor *supervisor, const struct probe_job_params *params)
{
    const struct report *report = params->report;
    struct arena arena = {0};
    struct probe_job *states = arena_alloc(&arena, report->adapter_count, sizeof *states);
    struct job *jobs = arena_alloc(&arena, report->adapter_count, sizeof *jobs);
    struct name_list families = report->families;
    for (size_t i = 0; !report->families.count && i < catalogue_count(); i++)
        name_list_add(&families, catalogue_at(i)->name, &arena);
    for (size_t i = 0; i < report->adapter_count; i++) {
        states[i] = (struct probe_job){
            .supervisor = supervisor, .params = params, .families = families, .adapter = i};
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
