#include "advice/decision.h"

const char *const match_names[] = {
    [MATCH_NONE] = "none",
    [MATCH_FAMILY] = "family",
    [MATCH_DEVICE] = "device",
    [MATCH_EXACT] = "exact",
};

/* The release nearest to the version, looking at earlier ones first, that has one of those faults.
 */
static const struct release *nearest_fault(const struct hearing *hearing, struct faults faults,
                                           bool later_only)
{
    const struct device *device = hearing->candidate->device;
    const struct history *history = hearing->history;
    const size_t reach = later_only && !history->version->order ? 0 : history->reach;
    if (history->exact && faults_overlap(faults, release_faults(history->exact)))
        return history->exact;
    for (size_t i = later_only ? reach : 0; i < device->release_count; i++) {
        const struct release *release = &device->releases[i < reach ? reach - 1 - i : i];
        if (faults_overlap(faults, release_faults(release)))
            return release;
    }
    return NULL;
}

static void explain_unknown(struct hearing *hearing)
{
    const struct device *device = hearing->candidate->device;
    const struct history *history = hearing->history;
    struct decision *decision = &hearing->decision;
    const trait_set open = hearing->open, untested = history->uncleared.untested & open;
    const trait_set disputed = (history->uncleared.disputed | history->later.disputed) & open;
    const struct release *passed = decision->release;
    if (history->later.violated & open) {
        decision->because = history->later.violated & open;
        decision->release =
            nearest_fault(hearing, (struct faults){.violated = decision->because}, true);
        decision->gap = GAP_VERSION;
    } else if (disputed || untested) {
        const struct faults faults = {.disputed = disputed, .untested = disputed ? 0 : untested};
        decision->because = faults.disputed | faults.untested;
        decision->release = nearest_fault(hearing, faults, false);
        decision->gap = disputed ? GAP_DISPUTED : GAP_ERROR;
    } else if (passed && open & ~passed->weights.holds) {
        decision->gap = GAP_HINT;
    } else if (passed && passed == history->exact) {
        decision->gap = hearing->candidate->gap ? hearing->candidate->gap : GAP_RULE;
    } else if (passed) {
        decision->gap = passed->version.hides_driver ? GAP_HIDDEN : GAP_VERSION;
    } else if (device->release_count) {
        decision->release =
            history->exact ? history->exact : &device->releases[MAXIMUM(history->reach, 1) - 1];
        decision->because =
            open & (~decision->release->weights.holds | decision->release->weights.violated);
        decision->gap = GAP_UNTESTED;
    } else {
        const struct key *key = &device->key;
        decision->gap = *key->name || (key->vendor && key->device) ? GAP_UNSEEN : GAP_UNNAMED;
    }
    /* An identity that says little could fall under many rules, which are not worth naming. */
    const struct rule *rule = hearing->objecting;
    if (rule && (decision->gap == GAP_RULE || rule->kind == RULE_OVERRIDE ||
                 hearing->candidate->architecture || (*rule->when.name && *device->key.name)))
        decision->rule = rule;
}

bool decision_lacks_own_browser(const struct decision *decision, const struct inquiry *inquiry)
{
    const enum gap gap = decision->gap;
    return key_is_of_browser(&inquiry->key) && decision->source != SOURCE_LOCAL &&
           (gap == GAP_UNSEEN || gap == GAP_UNTESTED || gap == GAP_DISPUTED || gap == GAP_HINT);
}

bool decision_cites(const struct decision *decision, const struct record *record)
{
    const struct weights *weights = &record->weights;
    if (decision->grade == GRADE_NO)
        return decision->because & weights->violated;
    return decision->grade != GRADE_YES || decision->because & (weights->holds | weights->hinted);
}

/* A pass that needs the crowd's word for any trait is the crowd's. */
static enum source source_of_runs(const struct decision *decision)
{
    const struct release *release = decision->release;
    enum source source = SOURCE_NONE;
    trait_set own = 0;
    for (size_t i = 0; i < release->record_count; i++) {
        const struct record *record = &release->records[i];
        if (decision_cites(decision, record))
            source = MINIMUM(source, record->source);
        own |= record->source == SOURCE_CROWD ? 0 : record->weights.holds;
    }
    return decision->grade == GRADE_YES && decision->because & ~own ? SOURCE_CROWD : source;
}

/* Finds the grounds of a grade, which a table has no use for. */
static void explain(struct hearing *hearing)
{
    struct decision *decision = &hearing->decision;
    if (!decision->candidate || (decision->rule && !decision->release))
        return;
    if (decision->grade == GRADE_NO) {
        decision->release =
            nearest_fault(hearing, (struct faults){.violated = decision->because}, false);
        decision->because &= decision->release->weights.violated;
    } else if (decision->grade != GRADE_YES) {
        explain_unknown(hearing);
    } else if (decision->basis >= BASIS_FAMILY) {
        decision->release = NULL;
        decision->match = MATCH_FAMILY;
        decision->source = decision->basis == BASIS_PUBLISHED ? SOURCE_BUILTIN
                           : decision->family.passed          ? decision->family.source
                                                              : SOURCE_CROWD;
    }
    if (!decision->release)
        return;
    decision->match = decision->release == hearing->history->exact ? MATCH_EXACT : MATCH_DEVICE;
    decision->source =
        decision->grade == GRADE_YES && decision->rule ? SOURCE_OVERRIDE : source_of_runs(decision);
}

/* Whether `one` speaks for two devices: a no by its closest match, a yes by its weakest. */
static bool prevails(const struct decision *one, const struct decision *other)
{
    if (one->grade != other->grade)
        return one->grade < other->grade;
    if (one->basis != other->basis)
        return one->basis > other->basis;
    if (one->match != other->match)
        return (one->match > other->match) == (one->grade != GRADE_YES);
    return one->source < other->source;
}

/* An identity gets the lowest grade of the devices that are vouched for. Strangers can lower that
 * by a fault, and raise it only where no device is vouched for. */
struct decision decide(const struct candidates *candidates, const struct question *question)
{
    struct decision lowest = {0}, strangers_best = {0};
    bool passed = false;
    for (size_t i = 0; i < candidates->count; i++) {
        const struct candidate *candidate = &candidates->candidates[i];
        const struct history history =
            device_history(candidate->device, &candidates->inquiry->version);
        struct hearing hearing;
        policy_hear(&hearing, candidate, &history, question);
        explain(&hearing);
        struct decision *next = &hearing.decision;
        if (!candidate->device->vouched && next->grade >= GRADE_OPEN) {
            if (next->candidate && next->grade > strangers_best.grade)
                strangers_best = *next;
            continue;
        }
        const bool as_asked = i == candidates->known_count;
        if (as_asked && next->grade >= GRADE_OPEN && !next->rule &&
            strangers_best.grade >= next->grade)
            next = &strangers_best;
        passed |= next->grade == GRADE_YES && !next->basis;
        if (!lowest.candidate || prevails(next, &lowest))
            lowest = *next;
    }
    if (passed && lowest.gap && lowest.gap != GAP_DISPUTED)
        lowest.gap = GAP_AMBIGUOUS;
    return lowest;
}
