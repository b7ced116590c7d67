#include "advice/reply.h"

#include "probes/catalogue.h"
#include "report/names.h"

#include <string.h>

/* Each record that is searched for a figure costs the loading of a run. */
enum { MOST_SEARCHED = 16 };

static const struct particulars *particulars_of(struct record *record,
                                                const struct supplier *supplier)
{
    if (!record->particulars)
        record->particulars = supplier->particulars(supplier->context, record);
    return record->particulars;
}

static void cite(struct reply *reply, const struct supplier *supplier)
{
    const struct release *release = reply->decision.release;
    for (size_t i = 0; release && i < release->record_count; i++) {
        struct record *record = &release->records[i];
        if (!decision_cites(&reply->decision, record))
            continue;
        reply->runs += record->runs;
        if (reply->cited_count < REPLY_MAX_CITED && particulars_of(record, supplier))
            reply->cited[reply->cited_count++] = record;
    }
}

/* Takes the release's figure from its first source that has one, and there the latest. */
static void take_figure(struct reply *reply, const struct release *release,
                        const struct supplier *supplier, size_t *searched)
{
    for (size_t i = 0; i < release->record_count && *searched < MOST_SEARCHED; i++) {
        struct record *record = &release->records[i];
        if (reply->figure && record->source != reply->cited[0]->source)
            return;
        ++*searched;
        const struct particulars *found = particulars_of(record, supplier);
        const struct trait *trait =
            found ? trait_find(found->traits, found->trait_count, reply->question->name) : NULL;
        if (!trait || trait->status != TRAIT_MEASURED || trait->noisy ||
            (reply->figure &&
             strcmp(found->last_run_at, reply->cited[0]->particulars->last_run_at) < 0))
            continue;
        reply->figure = trait;
        reply->cited[0] = record;
        reply->cited_count = 1;
    }
}

static void find_measured(struct reply *reply, const struct candidates *candidates,
                          enum match match, const struct supplier *supplier)
{
    size_t searched = 0;
    for (size_t d = 0; d < candidates->known_count; d++) {
        const struct device *device = candidates->candidates[d].device;
        for (size_t r = device->release_count; !reply->figure && r--;)
            if (version_is(&device->releases[r].version, &reply->inquiry->version) ==
                (match == MATCH_EXACT))
                take_figure(reply, &device->releases[r], supplier, &searched);
    }
    if (!reply->figure)
        return;
    reply->decision.match = match;
    reply->decision.source = reply->cited[0]->source;
    reply->runs = reply->cited[0]->runs;
    reply->is_hint =
        reply->decision.source != SOURCE_LOCAL || match != MATCH_EXACT || reply->device_count > 1;
}

static void find_advertised(struct reply *reply, const char *unit, struct arena *arena)
{
    const struct advertised *advertised = &reply->inquiry->advertised;
    const struct {
        const char *trait;
        uint32_t value;
    } limits[] = {
        {"shared.max_bytes", advertised->max_shared_bytes},
        {"local_size.max_invocations", advertised->max_invocations},
        {"local_size.max_x", advertised->max_local_size[0]},
        {"local_size.max_y", advertised->max_local_size[1]},
        {"local_size.max_z", advertised->max_local_size[2]},
        {"subgroup.width", advertised->subgroup_size},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(limits); i++) {
        if (!limits[i].value || strcmp(limits[i].trait, reply->question->name) != 0)
            continue;
        struct trait *figure = arena_alloc(arena, 1, sizeof *figure);
        *figure = (struct trait){
            .name = limits[i].trait, .has_value = true, .value = limits[i].value, .unit = unit};
        reply->figure = figure;
        reply->is_advertised = reply->is_hint = true;
    }
}

/* What this very driver claims comes before what another version was measured at. */
static void find_figure(struct reply *reply, const struct candidates *candidates, const char *unit,
                        const struct supplier *supplier, struct arena *arena)
{
    reply->decision = (struct decision){
        .grade = GRADE_OPEN, .source = SOURCE_NONE, .because = reply->question->needs};
    find_measured(reply, candidates, MATCH_EXACT, supplier);
    if (!reply->figure)
        find_advertised(reply, unit, arena);
    if (!reply->figure)
        find_measured(reply, candidates, MATCH_DEVICE, supplier);
    if (!reply->figure)
        reply->decision.gap = reply->device_count ? GAP_UNTESTED : GAP_UNSEEN;
}

static const char *what_settles(const struct decision *decision, const struct inquiry *inquiry,
                                struct arena *arena)
{
    const char *run =
        inquiry->probe_command ? arena_format(arena, "'%s'", inquiry->probe_command) : "the probes";
    const char *probe =
        strcmp(inquiry->key.api, "vulkan") == 0
            ? arena_format(arena, "run %s on it%s", run,
                           inquiry->probe_command
                               ? ", and import the report if that is another machine"
                               : "")
            : "the probes run on Vulkan alone, so add an override";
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
    const struct trait_declaration *declared =
        question->advice ? NULL : catalogue_trait(question->name);
    if (declared && declared->better != BETTER_HOLDS) {
        find_figure(&reply, candidates, declared->unit, supplier, arena);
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

const char *reply_word(const struct reply *reply)
{
    if (reply->figure)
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
