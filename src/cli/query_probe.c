#include "cli/query_probe.h"

#include "cli/gather_options.h"
#include "cli/probe_run.h"
#include "survey/need.h"

/* Gives the report the families that are needed, and the standard level, where any pass counts. */
static bool plan(const struct arguments *arguments, const struct adapter *adapter,
                 const struct range *range, struct report *report, struct error *error)
{
    struct inquiry inquiry = inquiry_of(&adapter->identity, &report->arena);
    inquiry.advertised = adapter->advertised;
    inquiry.range = range;
    struct gathering gathering;
    if (!probe_run_plan(arguments, report, error) ||
        !gather_by_options(&gathering, arguments, arguments->operands[0], &inquiry, error))
        return false;
    struct knowledge *knowledge = &gathering.knowledge;
    const struct supplier supplier = gather_supplier(&gathering);
    const struct candidates candidates = candidates_for(knowledge, &inquiry, &report->arena);
    family_set families = 0;
    for (size_t i = 0; i < knowledge->question_count; i++) {
        const struct reply reply =
            reply_to(&candidates, &knowledge->questions[i], &supplier, &report->arena);
        const struct need need = need_of(&candidates, &reply);
        families |= need_families(&need);
    }
    report->families = families_names(families, &report->arena);
    const bool ok = gather_end(&gathering, error);
    knowledge_finish(knowledge);
    return ok;
}

/* The options may choose the same GPU under other APIs too. */
static void keep_only(struct report *report, const struct adapter *adapter)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->adapter_count; i++)
        if (report->adapters[i].adapter.local.index == adapter->local.index)
            report->adapters[kept++] = report->adapters[i];
    report->adapter_count = kept;
}

static int measure(const struct arguments *arguments, const struct adapter *adapter,
                   struct report *report, struct error *error)
{
    struct progress progress;
    progress_init(&progress);
    struct probe_run probing = {.arguments = arguments,
                                .supervisor = supervise_begin(arguments, &progress),
                                .progress = &progress,
                                .report = report,
                                .error = error};
    if (supervise_enumerate(probing.supervisor, arguments, report, error))
        keep_only(report, adapter);
    if (report->adapter_count) {
        probe_run_begin(&probing);
        probe_run_end(&probing);
    }
    const int status = supervise_end(probing.supervisor, error);
    return status == ERROR_ADAPTER_FAILED && !error->code ? 0 : status;
}

int query_probe(const struct arguments *arguments, const struct adapter *adapter,
                const struct range *range, struct error *error)
{
    struct report report;
    report_init(&report);
    int status = plan(arguments, adapter, range, &report, error) ? 0 : (int)error->code;
    if (status == 0 && report.families.count)
        status = measure(arguments, adapter, &report, error);
    report_finish(&report);
    return status;
}
