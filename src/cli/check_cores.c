#include "cli/check_cores.h"

#include "compare/pairing.h"
#include "host/host.h"

static bool ran_workgroups_together(const struct report_adapter *adapter,
                                    const struct expectations *expectations)
{
    const struct trait *resident =
        trait_find(adapter->traits, adapter->trait_count, "occupancy.workgroups");
    return resident && resident->status == TRAIT_MEASURED && resident->value > 1 &&
           !expectation_for(expectations, resident->name).skip;
}

const char *check_lacks_cores(const struct report *baseline, struct report *report,
                              const struct expectations *expectations)
{
    if (host_cores() > 1)
        return NULL;
    const struct report_adapter **partners = pair_adapters(baseline, report, &report->arena);
    for (size_t i = 0; i < baseline->adapter_count; i++)
        if (partners[i] && partners[i]->adapter.identity.type == ADAPTER_CPU &&
            ran_workgroups_together(&baseline->adapters[i], expectations))
            return arena_format(&report->arena,
                                "%s needs two cores to run workgroups together, as it did for the "
                                "baseline, and this job may use only one; give it a second core",
                                partners[i]->adapter.identity.name);
    return NULL;
}
