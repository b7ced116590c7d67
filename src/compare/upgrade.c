#include "compare/upgrade.h"

#include "advice/key.h"
#include "probes/catalogue.h"

#include <string.h>

static bool is_same_driver(const struct adapter_comparison *pair, struct arena *arena)
{
    const struct identity *before = &pair->before->adapter.identity;
    const struct identity *after = &pair->after->adapter.identity;
    const struct key earlier = key_of(before, arena), later = key_of(after, arena);
    return key_compare(&earlier, &later) == 0 && before->driver_version &&
           same_or_both_empty(before->driver_version, after->driver_version) &&
           same_or_both_empty(before->driver_info, after->driver_info) &&
           same_or_both_empty(before->os_version, after->os_version);
}

/* Any result that the earlier run has of the trait's family, to tell the version of its probe. */
static const struct trait *earlier_of_family(const struct adapter_comparison *pair,
                                             const struct difference *difference)
{
    const struct family *family = catalogue_family_of(difference->name);
    const struct trait *found = difference->before;
    for (size_t i = 0; !found && i < family->trait_count; i++)
        found = trait_find(pair->before->traits, pair->before->trait_count, family->traits[i].name);
    return found;
}

static bool has_newer_probe(const struct comparison *comparison,
                            const struct adapter_comparison *pair,
                            const struct difference *difference)
{
    const struct trait *earlier = earlier_of_family(pair, difference);
    return earlier ? earlier->probe_version < difference->after->probe_version
                   : !same_or_both_empty(comparison->before->tool_version,
                                         comparison->after->tool_version);
}

static bool costs_a_yes(const struct adapter_comparison *pair, const char *trait)
{
    for (size_t i = 0; i < pair->advice_count; i++)
        if (pair->advice[i].before == ANSWER_YES && advice_change_needs(&pair->advice[i], trait))
            return true;
    return false;
}

/*
 * Returns why the newer probe explains a difference, or null if it does not. It does not excuse a
 * violation that costs a `yes`, a pass that is now in doubt, or a worse figure: new firmware or a
 * new OS kernel can make a driver worse without changing its version.
 */
static const char *excuse_for(const struct adapter_comparison *pair,
                              const struct difference *difference)
{
    const struct trait *before = difference->before, *after = difference->after;
    if (!trait_is_decided(before))
        return "only the newer probe has a result, and the driver is the same";
    const bool is_stricter = before->probe_version < catalogue_trait(after->name)->stricter_since;
    /*
     * Other skips are not excused but tried again, since a busy host may have spoilt a
     * prerequisite.
     */
    if (after->status == TRAIT_SKIPPED)
        return is_stricter || (after->reason && strstr(after->reason, "--allow-device-loss"))
                   ? "the newer probe skips it, and the driver is the same"
                   : NULL;
    if (before->status == TRAIT_VIOLATED && after->status != TRAIT_VIOLATED)
        return "only the older probe found a violation, and the driver is the same";
    if (after->status == TRAIT_VIOLATED && is_stricter && !costs_a_yes(pair, after->name))
        return "the older probe could miss this violation, and the driver is the same";
    return NULL;
}

void upgrade_excuse(const struct comparison *comparison, struct adapter_comparison *pair,
                    struct arena *arena)
{
    if (!is_same_driver(pair, arena))
        return;
    for (size_t i = 0; i < pair->count; i++) {
        struct difference *difference = &pair->differences[i];
        if ((difference->change != CHANGE_CHANGED && difference->change != CHANGE_UNRESOLVED) ||
            !catalogue_trait(difference->name) || !has_newer_probe(comparison, pair, difference))
            continue;
        const char *excuse = excuse_for(pair, difference);
        if (excuse)
            difference_excuse(difference, excuse);
    }
}
