#include "server/pool/thin.h"

#include "base/macros.h"
#include "server/pool/pool.h"

static void thin_verdicts(struct pooled *entry, enum standing weakest_pass)
{
    /*
     * Equal verdicts are written only once, so an untrusted key could enlarge the snapshot by
     * giving each violation a different probe version. They all get the newest version, which is
     * safe because a newer probe's violation is retired later.
     */
    uint32_t newest = 0;
    for (size_t i = 0; i < entry->verdict_count; i++)
        newest = MAXIMUM(newest, entry->verdicts[i].violation_version);
    size_t kept = 0;
    for (size_t i = 0; i < entry->verdict_count; i++) {
        struct pooled_verdict verdict = entry->verdicts[i];
        verdict.errors.untrusted = 0;
        if (pooled_standing(&(struct pooled_verdict){.passes = verdict.passes}) < weakest_pass) {
            verdict.passes = (struct voices){0};
            verdict.level = LEVEL_QUICK;
            verdict.pass_version = 0;
        }
        if (pool_is_alleged(&verdict))
            verdict.violation_version = newest;
        if (pooled_standing(&verdict) != STANDING_UNCONFIRMED || verdict.errors.trusted)
            entry->verdicts[kept++] = verdict;
    }
    entry->verdict_count = kept;
}

bool thin(struct pooled *entry, enum thinning thinning)
{
    if (thinning == THINNING_NONE)
        return true;
    const bool trusted = entry->submitters.trusted;
    thin_verdicts(entry, trusted || thinning < THINNING_HINTS ? STANDING_HINT : STANDING_TRUSTED);
    if (!trusted || thinning == THINNING_FIGURES)
        entry->figure_count = 0;
    return trusted || entry->verdict_count;
}
