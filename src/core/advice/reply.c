#include "advice/reply.h"

#include "report/names.h"

#include <string.h>

static void cite(struct reply *reply, const struct supplier *supplier)
{
    const struct release *release = reply->decision.release;
    for (size_t i = 0; release && i < release->record_count; i++) {
        struct record *record = &release->records[i];
        if (!decision_cites(&reply->decision, record))
            continue;
        reply->runs += record->runs;
        if (reply->cited_count < REPLY_MAX_CITED && record_particulars(record, supplier))
            reply->cited[reply->cited_count++] = record;
    }
}

/* What reaches this adapter, as in "run ... on it". */
static const char *what_to_run(const struct inquiry *inquiry, struct arena *arena)
{
    const struct key *key = &inquiry->key;
    if (!inquiry->probe_command || key_is_of_browser(key))
        return "the probes";
    if (!*key->runtime && strcmp(key->api, "vulkan") == 0)
        return arena_format(arena, "'%s'", inquiry->probe_command);
    return arena_format(arena, "'%s --runtime wgpu%s'", inquiry->probe_command,
                        strcmp(key->api, "gl") == 0 ? " --api gl" : "");
}

static const char *how_to_probe(const struct inquiry *inquiry, const char *run, struct arena *arena)
{
    const struct key *key = &inquiry->key;
    if (key_is_of_browser(key))
        return "probe in the browser that runs the code";
    if (!*key->runtime && strcmp(key->api, "vulkan") != 0)
        return arena_format(arena,
                            "this API is probed only through wgpu, so run %s on it, and give wgpu "
                            "as the runtime when you ask",
                            run);
    return arena_format(
        arena, "run %s on it%s", run,
        inquiry->probe_command ? ", and import the report if that is another machine" : "");
}

static const char *what_settles(const struct decision *decision, const struct inquiry *inquiry,
                                struct arena *arena)
{
    const char *run = what_to_run(inquiry, arena), *probe = how_to_probe(inquiry, run, arena);
    if (decision_lacks_own_browser(decision, inquiry))
        return "Results from other browsers give no more than an outlook, so probe in the browser "
               "that runs the code.";
    switch (decision->gap) {
    case GAP_UNNAMED:
        return "No device is picked out; give its name, or its vendor and device IDs.";
    case GAP_UNSEEN:
        return arena_format(arena, "No run of this device and driver is known%s; %s.",
                            key_seeks_ids(&inquiry->key) ? "" : " by that whole name", probe);
    case GAP_UNTESTED:
        return arena_format(arena, "No run has settled all that this needs; %s.", probe);
    case GAP_ERROR:
        return arena_format(arena,
                            "A probe gave an error, or was skipped or unsupported. Unless the "
                            "adapter lacks what it tests, %s.",
                            probe);
    case GAP_DISPUTED:
        return arena_format(arena, "This is disputed: one untrusted submitter saw a violation; %s.",
                            probe);
    case GAP_HINT:
        return arena_format(arena, "Only untrusted submitters have seen it pass; %s.", probe);
    case GAP_VERSION:
        if (!inquiry->version.text)
            return arena_format(
                arena, "No driver version was given; add the driver's name and info, or %s.",
                probe);
        if (decision->release->version.translated && !inquiry->version.os_order)
            return arena_format(arena, "The OS's version counts under this driver; give it, or %s.",
                                probe);
        return arena_format(arena, "No run is known to be of this very driver version; %s.", probe);
    case GAP_DRIVER:
        return "Results do not cross drivers; give the driver's name.";
    case GAP_GENERIC:
        return "Many chips have this name; give the vendor and device IDs.";
    case GAP_HIDDEN:
        return arena_format(
            arena,
            "This driver runs on another, of unknown version, so a pass holds only where it was "
            "seen; go by %s there, or add an override.",
            run);
    case GAP_UNPROVABLE:
        return "This driver may drop the fences that this needs, so no run can give a yes; add an "
               "override if you know that yours keeps them.";
    case GAP_RULE:
        return arena_format(arena, "The rule %s may apply; give the OS, driver, version and IDs.",
                            decision->rule->id);
    case GAP_AMBIGUOUS:
        return "The devices that this could mean disagree; give its OS, driver, name and IDs.";
    case GAP_OVERRIDE:
        return arena_format(arena, "Remove the override %s.", decision->rule->id);
    default:
        return NULL;
    }
}

struct reply reply_to(const struct candidates *candidates, const struct question *question,
                      const struct supplier *supplier, struct arena *arena)
{
    struct reply reply = {.question = question,
                          .inquiry = candidates->inquiry,
                          .device_count = candidates->known_count};
    const struct decision *decision = &reply.decision;
    if (figure_kind_of(question->name)) {
        reply_on_figure(&reply, candidates, supplier, arena);
    } else {
        reply.decision = decide(candidates, question);
        cite(&reply, supplier);
        reply.is_hint = decision->grade == GRADE_YES ? decision->basis == BASIS_CROWD
                                                     : decision->gap == GAP_HINT;
        reply.is_disputed = decision->release && decision->grade != GRADE_NO &&
                            decision->because & decision->release->weights.disputed;
    }
    reply.because_count =
        knowledge_trait_names(candidates->knowledge, decision->because, reply.because);
    for (size_t i = 0; i < reply.because_count; i++)
        if ((decision->gap == GAP_UNSEEN || decision->gap == GAP_UNTESTED) &&
            !advice_is_provable(reply.because[i], reply.inquiry->identity))
            reply.decision.gap = GAP_UNPROVABLE;
    reply.to_settle = what_settles(decision, reply.inquiry, arena);
    return reply;
}

enum answer reply_answer(const struct reply *reply)
{
    return grade_answer(reply->decision.grade);
}

bool reply_is_value(const struct reply *reply)
{
    return reply->figure && !reply->inquiry->range;
}

const char *reply_word(const struct reply *reply)
{
    if (reply_is_value(reply))
        return reply->is_advertised ? "advertised" : trait_status_names[TRAIT_MEASURED];
    return answer_names[reply_answer(reply)];
}

const char *reply_outlook_reason(const struct reply *reply, struct arena *arena)
{
    static const char *const reasons[BASIS_PUBLISHED + 1][2] = {
        [BASIS_VERSION] = {"This device passed on another driver version.",
                           "This device failed on another driver version."},
        [BASIS_CROWD] = {"This device passed for three or more untrusted submitters.",
                         "This device failed for one untrusted submitter."},
        [BASIS_FAMILY] = {"Other devices of this vendor passed under this driver.",
                          "Another device of this vendor failed under this driver."},
        [BASIS_PUBLISHED] = {"Published evidence speaks for it.",
                             "Published evidence speaks against it."},
    };
    const struct decision *decision = &reply->decision;
    if (reply->inquiry->range)
        return reply->test_reason;
    if (decision->basis == BASIS_CROWD && key_is_of_browser(&reply->inquiry->key))
        return decision->grade == GRADE_UNLIKELY
                   ? "It failed in another browser that describes its adapter alike."
                   : "It passed in other browsers that describe their adapters alike.";
    if (decision->basis == BASIS_VERSION && decision->match == MATCH_EXACT)
        return "A device that this could mean passed on a driver of this version.";
    if (decision->basis)
        return reasons[decision->basis][decision->grade == GRADE_UNLIKELY];
    const struct candidate *candidate = decision->candidate;
    if (decision->grade != GRADE_WITHHELD || !candidate->risky || !reply->question->waits)
        return NULL;
    return arena_format(arena,
                        "Waiting is never called likely on this kind of adapter (%s), since "
                        "programs lose the device there. Only a run can give a yes.",
                        candidate->architecture ? candidate->architecture->id : "a CPU driver");
}

bool reply_crosses_api(const struct reply *reply, const struct rule *published)
{
    return strcmp(published->seen_under, reply->inquiry->key.api) != 0;
}
