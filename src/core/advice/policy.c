/* The by_ functions are the rows of the table in docs/query.md. Each gives true if it has settled
 * the decision. */
#include "advice/policy.h"

#include <string.h>

static bool settle(struct hearing *hearing, enum grade grade, enum gap gap, trait_set because)
{
    hearing->decision.grade = grade;
    hearing->decision.gap = gap;
    hearing->decision.because = because;
    return true;
}

static bool settle_by_rule(struct hearing *hearing, const struct rule *rule, trait_set because)
{
    hearing->decision.rule = rule;
    hearing->decision.match = MATCH_FAMILY;
    hearing->decision.source = rule->kind == RULE_OVERRIDE ? SOURCE_OVERRIDE : SOURCE_BUILTIN;
    return settle(hearing, rule->grade, rule->grade == GRADE_WITHHELD ? GAP_OVERRIDE : GAP_NONE,
                  because);
}

/* The open needs that a rule speaks of, if it may fit at this version. */
static trait_set spoken_of(const struct hearing *hearing, const struct fitting_rule *fitting,
                           enum fit *fit)
{
    const struct relevant_rule *relevant = fitting->relevant;
    const trait_set traits =
        relevant->advice >> hearing->index & 1 ? hearing->open : relevant->traits & hearing->open;
    if (!traits)
        return 0;
    *fit =
        MINIMUM(fitting->fit, rule_fits_version(relevant->rule, hearing->history->version->order));
    return *fit == FIT_NEVER ? 0 : traits;
}

static bool by_override(struct hearing *hearing)
{
    const struct fitting_list *list = &hearing->candidate->fitting[RULE_OVERRIDE];
    for (size_t i = 0; i < list->count; i++) {
        const struct fitting_rule *fitting = &list->rules[i];
        const struct rule *rule = fitting->relevant->rule;
        enum fit fit;
        const trait_set traits = spoken_of(hearing, fitting, &fit);
        if (!traits)
            continue;
        if (rule->grade != GRADE_YES && fit == FIT_SURE)
            return settle_by_rule(hearing, rule, traits);
        if (rule->grade != GRADE_YES) {
            hearing->objecting = rule;
        } else if (fit == FIT_SURE) {
            hearing->open &= ~traits;
            hearing->granting = rule;
        }
    }
    if (hearing->open || !hearing->granting)
        return false;
    if (!hearing->objecting)
        return settle_by_rule(hearing, hearing->granting, hearing->needs);
    hearing->decision.rule = hearing->objecting;
    return settle(hearing, GRADE_WITHHELD, GAP_RULE, hearing->needs);
}

static bool by_violation(struct hearing *hearing)
{
    const trait_set violated = hearing->history->uncleared.violated & hearing->open;
    return violated && settle(hearing, GRADE_NO, GAP_NONE, violated);
}

/* A pass refutes a rule only from within it: one from before the rule's versions does not. */
static trait_set unrefuted(const struct hearing *hearing, const struct rule *rule, trait_set traits)
{
    const struct history *history = hearing->history;
    const struct device *device = hearing->candidate->device;
    if (history->exact)
        traits &= ~history->exact->proven;
    for (size_t i = history->reach; traits & device->held && i--;) {
        const struct version *passed = &device->releases[i].version;
        if (passed->order && passed->order < history->version->order && !passed->hides_driver &&
            rule_fits_version(rule, passed->order) == FIT_SURE)
            traits &= ~device->releases[i].proven;
    }
    return traits;
}

static bool by_advisory(struct hearing *hearing)
{
    const struct fitting_list *list = &hearing->candidate->fitting[RULE_ADVISORY];
    for (size_t i = 0; i < list->count; i++) {
        const struct fitting_rule *fitting = &list->rules[i];
        const struct rule *rule = fitting->relevant->rule;
        enum fit fit;
        trait_set traits = spoken_of(hearing, fitting, &fit);
        if (traits && fitting->refutable)
            traits = unrefuted(hearing, rule, traits);
        if (!traits)
            continue;
        if (fit == FIT_SURE)
            return settle_by_rule(hearing, rule, traits);
        hearing->objecting = rule;
    }
    return false;
}

static bool by_pass(struct hearing *hearing)
{
    const struct release *exact = hearing->history->exact;
    if (!exact || hearing->open & ~exact->weights.holds || hearing->candidate->gap ||
        hearing->objecting)
        return false;
    hearing->decision.release = exact;
    hearing->decision.rule = hearing->granting;
    return settle(hearing, GRADE_YES, GAP_NONE, hearing->open);
}

/* The nearest release in which every open need passed, looking at earlier ones first. Passes of
 * different versions never add up. With `hinted`, one that needs the word of strangers. */
static const struct release *nearest_pass(const struct hearing *hearing, bool hinted)
{
    const struct device *device = hearing->candidate->device;
    const size_t reach = hearing->history->reach;
    const trait_set open = hearing->open;
    if (hinted ? !(open & device->hinted) : open & ~device->held)
        return NULL;
    for (size_t i = 0; i < device->release_count; i++) {
        const struct release *release = &device->releases[i < reach ? reach - 1 - i : i];
        const trait_set lacking = open & ~release->weights.holds;
        if (!(open & release->weights.violated) &&
            (hinted ? lacking && !(lacking & ~release->weights.hinted) : !lacking))
            return release;
    }
    return NULL;
}

/* A device's own runs are not its family's: a fault that it has outgrown would count again. */
static struct tally tally_relatives(const struct hearing *hearing)
{
    const struct candidate *candidate = hearing->candidate;
    const struct knowledge *knowledge = candidate->knowledge;
    const struct key *key = &candidate->device->key;
    if (!family_is_named(key))
        return (struct tally){0};
    if (knowledge->fetch_family)
        knowledge->fetch_family(knowledge->fetch_context, key);
    struct tally all = family_tally(&knowledge->families, key, candidate->type, hearing->index);
    const struct tally own =
        family_tally(&candidate->own_runs, key, candidate->type, hearing->index);
    all.passed -= MINIMUM(all.passed, own.passed);
    all.failed -= MINIMUM(all.failed, own.failed);
    all.hinted -= MINIMUM(all.hinted, own.hinted);
    all.errors -= MINIMUM(all.errors, own.errors);
    return all;
}

static enum grade likely_on(const struct knowledge *knowledge, enum basis basis)
{
    return knowledge->accept.bases[basis] ? GRADE_YES : GRADE_LIKELY;
}

enum grade policy_grade_family(const struct knowledge *knowledge, struct tally tally)
{
    if (tally.failed)
        return GRADE_UNLIKELY;
    const bool passed = tally.passed || (tally.hinted && knowledge->accept.bases[BASIS_CROWD]);
    return passed && !tally.errors ? likely_on(knowledge, BASIS_FAMILY) : GRADE_OPEN;
}

/* Entries that say unlikely come first, and then only those are cited. One finding may fit by
 * several entries. */
static bool adds_to(const struct decision *decision, const struct rule *rule)
{
    for (size_t i = 0; i < decision->published_count; i++)
        if (decision->published[i]->grade != rule->grade ||
            strcmp(decision->published[i]->reason, rule->reason) == 0)
            return false;
    return true;
}

static enum grade grade_published(struct hearing *hearing)
{
    struct decision *decision = &hearing->decision;
    const struct fitting_list *list = &hearing->candidate->fitting[RULE_PUBLISHED];
    for (size_t i = 0; i < list->count; i++) {
        const struct fitting_rule *fitting = &list->rules[i];
        const struct rule *rule = fitting->relevant->rule;
        enum fit fit;
        if (spoken_of(hearing, fitting, &fit) && fit == FIT_SURE &&
            decision->published_count < DECISION_MAX_PUBLISHED && adds_to(decision, rule))
            decision->published[decision->published_count++] = rule;
    }
    if (!decision->published_count)
        return GRADE_OPEN;
    return decision->published[0]->grade == GRADE_UNLIKELY
               ? GRADE_UNLIKELY
               : likely_on(hearing->candidate->knowledge, BASIS_PUBLISHED);
}

static enum grade grade_runs(const struct hearing *hearing, enum basis basis, trait_set against,
                             const struct release *pass)
{
    if (against & hearing->open)
        return GRADE_UNLIKELY;
    return pass ? likely_on(hearing->candidate->knowledge, basis) : GRADE_OPEN;
}

/* Evidence against outweighs evidence for. Among equals, the strongest basis is named. */
static void by_outlook(struct hearing *hearing)
{
    const struct candidate *candidate = hearing->candidate;
    const struct history *history = hearing->history;
    struct decision *decision = &hearing->decision;
    const struct release *pass = nearest_pass(hearing, false), *hint = nearest_pass(hearing, true);
    enum grade grades[BASIS_PUBLISHED + 1] = {
        [BASIS_NONE] = GRADE_OPEN,
        [BASIS_VERSION] = grade_runs(hearing, BASIS_VERSION, history->later.violated, pass),
        [BASIS_CROWD] = grade_runs(hearing, BASIS_CROWD,
                                   history->uncleared.disputed | history->later.disputed, hint),
        [BASIS_FAMILY] = GRADE_OPEN,
        [BASIS_PUBLISHED] = GRADE_OPEN,
    };
    if (candidate->device->vouched) {
        decision->family = tally_relatives(hearing);
        grades[BASIS_FAMILY] = policy_grade_family(candidate->knowledge, decision->family);
        grades[BASIS_PUBLISHED] = grade_published(hearing);
    }
    enum basis basis = BASIS_NONE;
    for (enum basis next = BASIS_VERSION;
         next <= BASIS_PUBLISHED && grades[basis] != GRADE_UNLIKELY; next++)
        if (grades[next] == GRADE_UNLIKELY || grades[next] > grades[basis])
            basis = next;
    decision->grade = grades[basis];
    decision->basis = basis;
    decision->because = hearing->open;
    decision->release = basis == BASIS_CROWD || !pass ? hint : pass;

    const bool untested = history->uncleared.untested & hearing->open;
    const bool forbidden = hearing->objecting || (candidate->risky && hearing->question->waits);
    if (decision->grade != GRADE_UNLIKELY && (untested || forbidden)) {
        /* A stranger's claim to be a risky device must not lower what others are owed. */
        decision->grade = untested || candidate->device->vouched ? GRADE_WITHHELD : GRADE_OPEN;
        decision->basis = BASIS_NONE;
    }
    if (decision->published_count && decision->grade != decision->published[0]->grade &&
        decision->grade != GRADE_YES)
        decision->published_count = 0;
}

void policy_hear(struct hearing *hearing, const struct candidate *candidate,
                 const struct history *history, const struct question *question)
{
    const trait_set needs = question_needs(question, *candidate->device->key.runtime);
    *hearing = (struct hearing){.candidate = candidate,
                                .history = history,
                                .question = question,
                                .index = (size_t)(question - candidate->knowledge->questions),
                                .needs = needs,
                                .open = needs,
                                .decision = {.source = SOURCE_NONE, .candidate = candidate}};
    /* A stranger can give a device any name, so no rule speaks through one that is not vouched
     * for. The rules are fitted to the identity as it was asked instead. */
    const bool vouched = candidate->device->vouched;
    if (by_override(hearing)) {
        if (!vouched)
            hearing->decision = (struct decision){.grade = GRADE_OPEN};
    } else if (!by_violation(hearing) && !(vouched && (by_advisory(hearing) || by_pass(hearing)))) {
        by_outlook(hearing);
    }
}
