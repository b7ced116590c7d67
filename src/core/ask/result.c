#include "ask/result.h"

#include "report/names.h"

#include <stdio.h>
#include <string.h>

static const enum gputraits_basis bases[] = {
    [BASIS_VERSION] = GPUTRAITS_BASIS_VERSION,
    [BASIS_CROWD] = GPUTRAITS_BASIS_CROWD,
    [BASIS_FAMILY] = GPUTRAITS_BASIS_FAMILY,
    [BASIS_PUBLISHED] = GPUTRAITS_BASIS_PUBLISHED,
};

struct acceptance acceptance_of(uint32_t accepted)
{
    struct acceptance accept = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(bases); i++)
        accept.bases[i] = accepted & bases[i];
    return accept;
}

static void append(struct gputraits_result *result, const char *text)
{
    for (size_t length = strlen(result->reason); *text;) {
        const size_t printable = text_printable_length(text), size = MAXIMUM(printable, 1);
        if (length + size >= sizeof result->reason)
            return;
        memcpy(result->reason + length, printable ? text : " ", size);
        length += size;
        result->reason[length] = '\0';
        text += size;
    }
}

void result_explain(struct gputraits_result *result, const char *sentence)
{
    const struct gputraits_result before = *result;
    *result->reason = '\0';
    append(result, sentence);
    append(result, *sentence && strchr(".?", sentence[strlen(sentence) - 1]) ? "" : ".");
    append(result, *before.reason ? " " : "");
    append(result, before.reason);
}

struct gputraits_result result_unknown(const char *reason, bool invalid)
{
    struct gputraits_result result = {.invalid = invalid};
    result_explain(&result, reason);
    return result;
}

static const char *where_measured(const struct decision *decision)
{
    if (decision->match != MATCH_EXACT)
        return "on this device with another driver version";
    return decision->source == SOURCE_LOCAL ? "on this machine"
                                            : "in a built-in run of this device and driver version";
}

static const char *explain_failure(const struct reply *reply, struct arena *arena)
{
    const char *where = where_measured(&reply->decision);
    for (size_t r = 0; r < reply->cited_count; r++) {
        const struct particulars *run = reply->cited[r]->particulars;
        for (size_t i = 0; i < reply->because_count; i++) {
            const struct trait *trait =
                trait_find(run->traits, run->trait_count, reply->because[i]);
            if (advice_weigh(trait) == ANSWER_NO && trait->reason)
                return arena_format(arena, "%s failed %s: %s", trait->name, where, trait->reason);
        }
    }
    return arena_format(arena, "%s failed %s",
                        text_list(reply->because, reply->because_count, arena), where);
}

static const char *explain(const struct reply *reply, struct arena *arena)
{
    const struct decision *decision = &reply->decision;
    const struct rule *rule = decision->rule;
    if (reply_is_value(reply))
        return reply->is_advertised
                   ? "This is what the driver claims"
                   : arena_format(arena, "This was measured %s", where_measured(decision));
    if (reply->test_reason)
        return reply->test_reason;
    if (rule && decision->match == MATCH_FAMILY && !decision->basis)
        return arena_format(arena, "The %s %s applies: %s",
                            rule->kind == RULE_OVERRIDE ? "override" : "built-in rule", rule->id,
                            rule->reason);
    if (decision->grade == GRADE_NO)
        return explain_failure(reply, arena);
    if (decision->grade == GRADE_YES && !decision->basis)
        return arena_format(arena, "All that this needs passed %s%s", where_measured(decision),
                            rule ? ", or is granted by an override" : "");
    const char *outlook = reply_outlook_reason(reply, arena);
    if (outlook)
        return outlook;
    const bool unmeasurable =
        decision->gap == GAP_HIDDEN || decision->gap == GAP_UNPROVABLE || decision->gap == GAP_RULE;
    return unmeasurable ? reply->to_settle : "No run of this device and driver has settled it";
}

struct gputraits_result result_of(const struct reply *reply, struct arena *arena)
{
    static const enum gputraits_result_answer answers[] = {
        [ANSWER_UNKNOWN] = GPUTRAITS_ANSWER_UNKNOWN,
        [ANSWER_NO] = GPUTRAITS_ANSWER_NO,
        [ANSWER_YES] = GPUTRAITS_ANSWER_YES,
    };
    static const enum gputraits_source sources[SOURCE_NONE + 1] = {
        [SOURCE_OVERRIDE] = GPUTRAITS_SOURCE_OVERRIDE,
        [SOURCE_LOCAL] = GPUTRAITS_SOURCE_LOCAL,
        [SOURCE_BUILTIN] = GPUTRAITS_SOURCE_BUILT_IN,
    };
    const struct decision *decision = &reply->decision;
    struct gputraits_result result = result_unknown(explain(reply, arena), false);
    result.answer = answers[reply_answer(reply)];
    result.source = sources[decision->source];
    result.basis = bases[decision->basis];
    if (decision->basis)
        result.outlook = decision->grade == GRADE_UNLIKELY ? GPUTRAITS_OUTLOOK_UNLIKELY
                                                           : GPUTRAITS_OUTLOOK_LIKELY;
    if (reply_is_value(reply))
        result.answer =
            reply->is_advertised ? GPUTRAITS_ANSWER_ADVERTISED : GPUTRAITS_ANSWER_MEASURED;
    if (reply->figure) {
        result.value = reply->figure->value;
        result.hint = reply->is_hint;
        snprintf(result.unit, sizeof result.unit, "%s",
                 reply->figure->unit ? reply->figure->unit : "");
    }
    return result;
}
