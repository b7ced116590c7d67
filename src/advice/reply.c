#include "advice/reply.h"

#include "advice/pooled_json.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "report/report_json.h"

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
    const struct release *release = reply->finding.release;
    for (size_t i = 0; release && i < release->record_count; i++) {
        struct record *record = &release->records[i];
        if (!finding_cites(&reply->finding, record))
            continue;
        reply->runs += record->runs;
        if (reply->cited_count < REPLY_MAX_CITED && particulars_of(record, supplier))
            reply->cited[reply->cited_count++] = record;
    }
}

static void mark_crowd(struct reply *reply)
{
    const struct finding *finding = &reply->finding;
    const struct release *release = finding->release;
    if (!release || finding->answer == ANSWER_NO)
        return;
    trait_set trusted = 0;
    for (size_t i = 0; i < release->record_count; i++)
        trusted |= release->records[i].weights.holds & ~release->records[i].weights.hinted;
    reply->is_hint =
        finding->answer == ANSWER_YES ? finding->because & ~trusted : finding->gap == GAP_HINT;
    reply->is_disputed = finding->because & release->weights.disputed;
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

static void find_figure(struct reply *reply, const struct knowledge *knowledge,
                        const struct inquiry *inquiry, const struct supplier *supplier)
{
    struct finding *finding = &reply->finding;
    *finding = (struct finding){.source = SOURCE_NONE, .gap = GAP_UNSEEN};
    size_t searched = 0;
    for (enum match match = MATCH_EXACT; !reply->figure && match >= MATCH_DEVICE; match--) {
        finding->device_count = 0;
        for (size_t d = 0; d < knowledge->device_count; d++) {
            const struct device *device = &knowledge->devices[d];
            if (!inquiry_could_mean(inquiry, device))
                continue;
            finding->device_count++;
            finding->gap = GAP_UNTESTED;
            for (size_t r = device->release_count; !reply->figure && r--;)
                if (version_is(&device->releases[r].version, &inquiry->version) ==
                    (match == MATCH_EXACT))
                    take_figure(reply, &device->releases[r], supplier, &searched);
        }
        finding->match = reply->figure ? match : MATCH_NONE;
    }
    if (!reply->figure)
        return;
    finding->gap = GAP_NONE;
    finding->source = reply->cited[0]->source;
    reply->runs = reply->cited[0]->runs;
    reply->is_hint = finding->source != SOURCE_LOCAL || finding->match != MATCH_EXACT ||
                     finding->device_count > 1;
}

static const char *what_settles(const struct finding *finding, const struct inquiry *inquiry,
                                struct arena *arena)
{
    const char *probe = strcmp(inquiry->key.api, "vulkan") == 0
                            ? "run 'gputraits probe' on it, and import the report if that is "
                              "another machine"
                            : "the probes run on Vulkan alone, so add an override";
    switch (finding->gap) {
    case GAP_UNNAMED:
        return "No device is picked out; give its name, or its vendor and device IDs.";
    case GAP_UNSEEN:
        return arena_format(arena, "No run of this device and driver is known%s; %s.",
                            key_seeks_ids(&inquiry->key) ? "" : " by that whole name", probe);
    case GAP_UNTESTED:
        return arena_format(arena, "No run has settled all that this needs; %s.", probe);
    case GAP_ERROR:
        return arena_format(arena, "A probe gave an error, or was skipped or unsupported; %s.",
                            probe);
    case GAP_DISPUTED:
        return arena_format(arena, "This is disputed: one untrusted submitter saw a violation; %s.",
                            probe);
    case GAP_HINT:
        return arena_format(arena,
                            "As a hint, untrusted submitters saw it pass; give --accept crowd to "
                            "take their word, or %s.",
                            probe);
    case GAP_VERSION:
        if (!inquiry->version.text)
            return arena_format(
                arena, "No driver version was given; add the driver's name and info, or %s.",
                probe);
        if (finding->release->version.translated && !inquiry->version.os_order)
            return arena_format(arena, "The OS's version counts under this driver; give it, or %s.",
                                probe);
        return arena_format(arena,
                            "This version cannot be placed at or after one that passed; take a "
                            "later release of the driver, or %s.",
                            probe);
    case GAP_EARLIER:
        return arena_format(arena, "Only later driver versions have passed; update, or %s.", probe);
    case GAP_REGRESSION:
        return arena_format(arena, "An earlier driver version passed, and a later one failed; %s.",
                            probe);
    case GAP_DRIVER:
        return "Results do not cross drivers; give the driver's name.";
    case GAP_OS:
        return "This driver differs by OS, and results do not cross them; give the OS.";
    case GAP_GENERIC:
        return "Many chips have this name; give the vendor and device IDs.";
    case GAP_HIDDEN:
        return "This driver runs on another, of unknown version, so a pass holds only where it was "
               "seen; go by 'gputraits probe' there, or add an override.";
    case GAP_RULE:
        return arena_format(arena, "The rule %s may apply; give the OS, driver, version and IDs.",
                            finding->rule->id);
    case GAP_AMBIGUOUS:
        return "The devices that this could mean disagree; give its OS, driver, name and IDs.";
    case GAP_OVERRIDE:
        return arena_format(arena, "Remove the override %s.", finding->rule->id);
    default:
        return NULL;
    }
}

struct reply reply_to(const struct knowledge *knowledge, const struct inquiry *inquiry,
                      const struct question *question, const struct supplier *supplier,
                      struct arena *arena)
{
    struct reply reply = {.question = question};
    const struct trait_declaration *declared = catalogue_trait(question->name);
    if (declared && declared->better != BETTER_HOLDS) {
        find_figure(&reply, knowledge, inquiry, supplier);
        reply.finding.because = question->needs;
    } else {
        reply.finding = policy_answer(knowledge, inquiry, question->needs);
        cite(&reply, supplier);
        mark_crowd(&reply);
    }
    reply.because_count = knowledge_trait_names(knowledge, reply.finding.because, reply.because);
    reply.to_settle = what_settles(&reply.finding, inquiry, arena);
    return reply;
}

const char *reply_word(const struct reply *reply)
{
    return reply->figure ? trait_status_names[TRAIT_MEASURED] : answer_names[reply->finding.answer];
}

static void write_record(struct json_writer *writer, const struct reply *reply,
                         const struct record *record)
{
    const struct particulars *particulars = record->particulars;
    json_begin_object(writer, NULL);
    json_write_string(writer, "source", source_names[record->source]);
    json_write_string(writer, "name", record->name);
    json_write_string(writer, "driver_version", record->version.text);
    if (particulars->pooled) {
        json_write_string(writer, "repository", particulars->repository);
        voices_write(writer, "submitters", particulars->pooled->submitters);
    } else {
        json_write_string(writer, "level", level_names[record->level]);
    }
    json_write_integer(writer, "runs", record->runs);
    json_write_string(writer, "first_run_at", particulars->first_run_at);
    json_write_string(writer, "last_run_at", particulars->last_run_at);
    json_write_string(writer, "last_run_id", particulars->last_run_id);
    json_begin_object(writer, "traits");
    for (size_t i = 0; i < reply->because_count; i++) {
        const struct trait *trait =
            trait_find(particulars->traits, particulars->trait_count, reply->because[i]);
        if (particulars->pooled)
            pooled_write_trait(writer, particulars->pooled, reply->because[i]);
        else if (trait)
            trait_write(writer, trait, NULL);
    }
    json_end_object(writer);
    json_end_object(writer);
}

static void reply_write(struct json_writer *writer, const struct reply *reply)
{
    const struct finding *finding = &reply->finding;
    json_begin_object(writer, reply->question->name);
    json_write_string(writer, "answer", reply_word(reply));
    json_write_string(writer, "match", match_names[finding->match]);
    json_write_string(writer, "source", source_names[finding->source]);
    if (reply->figure) {
        json_write_number(writer, "value", reply->figure->value);
        json_write_string(writer, "unit", reply->figure->unit);
    }
    if (reply->figure || reply->is_hint)
        json_write_boolean(writer, "hint", reply->is_hint);
    if (reply->is_disputed)
        json_write_boolean(writer, "disputed", true);
    json_write_strings(writer, "because", reply->because, reply->because_count);
    if (reply->question->advice)
        json_write_string(writer, "covers", reply->question->advice->covers);
    json_write_integer(writer, "devices", finding->device_count);
    json_write_integer(writer, "runs", reply->runs);
    json_begin_array(writer, "evidence");
    for (size_t i = 0; i < reply->cited_count; i++)
        write_record(writer, reply, reply->cited[i]);
    json_end_array(writer);
    if (finding->rule) {
        json_begin_object(writer, "rule");
        rule_write(writer, finding->rule);
        json_end_object(writer);
    }
    const struct family_tally *family = &finding->family;
    if (family->passed || family->failed || family->doubted) {
        json_begin_object(writer, "family");
        json_write_integer(writer, "passed", family->passed);
        json_write_integer(writer, "failed", family->failed);
        json_write_integer(writer, "errors", family->doubted);
        json_end_object(writer);
    }
    json_write_string(writer, "to_settle", reply->to_settle);
    json_end_object(writer);
}

void replies_write(struct json_writer *writer, const struct identity *identity,
                   const struct reply *replies, size_t count)
{
    json_begin_object(writer, NULL);
    identity_write(writer, "identity", identity);
    json_begin_object(writer, "advice");
    for (size_t i = 0; i < count; i++)
        reply_write(writer, &replies[i]);
    json_end_object(writer);
    json_end_object(writer);
}
