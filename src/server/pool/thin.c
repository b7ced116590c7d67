#include "server/pool/thin.h"

#include "base/macros.h"

static void thin_verdicts(struct pooled *entry)
{
    /* Verdicts that agree are written once, so a stranger must not make each one differ. The newer
     * the probe, the longer its violation stands. */
    uint32_t newest = 0;
    for (size_t i = 0; i < entry->verdict_count; i++)
        newest = MAXIMUM(newest, entry->verdicts[i].violation_version);
    size_t kept = 0;
    for (size_t i = 0; i < entry->verdict_count; i++) {
        struct pooled_verdict verdict = entry->verdicts[i];
        if (pooled_standing(&(struct pooled_verdict){.passes = verdict.passes}) ==
            STANDING_UNCONFIRMED)
            verdict = (struct pooled_verdict){
                .name = verdict.name, .violations = verdict.violations, .errors = verdict.errors};
        if (verdict.violations.trusted || verdict.violations.untrusted)
            verdict.violation_version = newest;
        if (pooled_standing(&verdict) != STANDING_UNCONFIRMED || verdict.errors.trusted ||
            verdict.errors.untrusted)
            entry->verdicts[kept++] = verdict;
    }
    entry->verdict_count = kept;
}

bool thin(struct pooled *entry, enum thinning thinning)
{
    if (thinning == THINNING_NONE)
        return true;
    thin_verdicts(entry);
    if (thinning == THINNING_FIGURES || !entry->submitters.trusted)
        entry->figure_count = 0;
    return entry->verdict_count || entry->figure_count;
}
