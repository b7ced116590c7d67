#include "server/api/quota.h"

/*
 * A report that contradicts a `yes` or a `likely` gets a larger quota, since refusing it would
 * leave a wrong answer in place. There is still a limit, since anyone can invent violations for any
 * number of driver versions.
 */
enum { QUOTAS_FOR_CONTRADICTIONS = 2 };

/* Only newcomers count against the quota, since only they add entries to the snapshot. */
static bool find_newcomers(struct mirror *mirror, const struct report *report, uint32_t *newcomers,
                           struct error *error)
{
    _Static_assert(PAYLOAD_MAX_ADAPTERS <= 8 * sizeof *newcomers, "a bit for each");
    struct census *census = mirror_lock(mirror, error);
    if (!census)
        return false;
    for (size_t i = 0; i < report->adapter_count; i++)
        if (!census_has_heard_of(census, &report->adapters[i].adapter.identity))
            *newcomers |= UINT32_C(1) << i;
    mirror_unlock(mirror);
    mirror_release(census);
    return true;
}

static bool contradicts_a_yes(const struct consultation *consultation,
                              const struct report_adapter *adapter)
{
    const struct weights weights = knowledge_weigh(&consultation->knowledge, adapter);
    for (size_t i = 0; i < consultation->reply_count; i++) {
        const struct reply *reply = &consultation->replies[i];
        if (reply->decision.grade >= GRADE_LIKELY &&
            question_needs(reply->question, adapter->adapter.identity.runtime) & weights.violated)
            return true;
    }
    return false;
}

bool quota_assess(const struct service *service, const struct report *report, struct change *change,
                  struct error *error)
{
    if (!service->device_quota)
        return true;
    bool ok = find_newcomers(service->mirror, report, &change->newcomers, error);
    bool contradicts = false;
    for (size_t i = 0; ok && change->newcomers && !contradicts && i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        const struct petition petition = {.identity = adapter->adapter.identity};
        struct consultation consultation;
        ok = adviser_consult(service->adviser, &petition, &consultation, error);
        contradicts = contradicts_a_yes(&consultation, adapter);
        consultation_finish(&consultation);
    }
    change->quota = service->device_quota * (contradicts ? QUOTAS_FOR_CONTRADICTIONS : 1);
    return ok;
}
