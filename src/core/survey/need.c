#include "survey/need.h"

static void add_traits(struct need *need, const struct knowledge *knowledge, trait_set traits)
{
    need->count = knowledge_trait_names(knowledge, traits, need->traits);
    for (size_t i = 0; i < need->count; i++)
        need->traits[i] = catalogue_trait(need->traits[i])->name;
}

struct need need_of(const struct candidates *candidates, const struct reply *reply)
{
    struct need need = {.level = LEVEL_QUICK};
    const struct decision *decision = &reply->decision;
    const struct question *question = reply->question;
    const bool settled = reply_answer(reply) != ANSWER_UNKNOWN && !decision->basis;
    if (figure_kind_of(question->name)) {
        if (!settled && (!reply->figure || reply->is_hint))
            add_traits(&need, candidates->knowledge, question->needs);
        return need;
    }
    /* Many rules tell of a hang, so a rule's no is not put to the test unasked. */
    const bool outgrown = decision->grade == GRADE_NO && decision->match == MATCH_DEVICE;
    if ((settled && !outgrown) || decision->gap == GAP_OVERRIDE)
        return need;

    const struct history history =
        device_history(decision->candidate->device, &candidates->inquiry->version);
    struct hearing hearing;
    policy_hear(&hearing, decision->candidate, &history, question);
    if (outgrown || hearing.objecting)
        need.level = LEVEL_STANDARD;
    const struct release *exact = history.exact;
    const trait_set passed = !exact                      ? 0
                             : need.level == LEVEL_QUICK ? exact->weights.holds
                                                         : exact->proven;
    add_traits(&need, candidates->knowledge, hearing.open & ~passed);
    return need;
}

family_set need_families(const struct need *need)
{
    family_set families = 0;
    for (size_t i = 0; i < need->count; i++)
        families |= families_for(need->traits[i]);
    return families;
}
