#include "advice/reply.h"

#include "advice/pooled_json.h"
#include "report/names.h"
#include "report/report_json.h"

#include <math.h>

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

static void write_published(struct json_writer *writer, const struct reply *reply,
                            const struct rule *published)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "source", basis_names[BASIS_PUBLISHED]);
    json_write_string(writer, "id", published->id);
    json_write_string(writer, "kind", published->nature);
    json_write_string(writer, "seen_under", published->seen_under);
    json_write_boolean(writer, "crosses_api", reply_crosses_api(reply, published));
    json_write_string(writer, "reason", published->reason);
    json_write_string(writer, "link", published->link);
    json_end_object(writer);
}

static void write_outlook(struct json_writer *writer, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    struct arena arena = {0};
    /* A yes that has a basis is a likely that was accepted. */
    if (decision->basis)
        json_write_string(writer, "outlook", grade_outlook(MINIMUM(decision->grade, GRADE_LIKELY)));
    json_write_string(writer, "basis", basis_names[decision->basis]);
    json_write_string(writer, "outlook_reason", reply_outlook_reason(reply, &arena));
    if (decision->candidate && decision->candidate->architecture)
        json_write_string(writer, "architecture", decision->candidate->architecture->id);
    arena_finish(&arena);
}

static void write_range(struct json_writer *writer, const char *key, struct range range)
{
    json_begin_object(writer, key);
    if (isfinite(range.lowest))
        json_write_number(writer, "at_least", range.lowest);
    if (isfinite(range.highest))
        json_write_number(writer, "at_most", range.highest);
    json_end_object(writer);
}

static void write_test(struct json_writer *writer, const struct reply *reply)
{
    write_range(writer, "test", *reply->inquiry->range);
    if (reply->figure)
        write_range(writer, reply->is_advertised ? "advertised" : "measured", reply->seen);
}

static void reply_write(struct json_writer *writer, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    json_begin_object(writer, reply->question->name);
    json_write_string(writer, "answer", reply_word(reply));
    write_outlook(writer, reply);
    json_write_string(writer, "match", match_names[decision->match]);
    json_write_string(writer, "source", source_names[decision->source]);
    if (reply->figure) {
        json_write_number(writer, "value", reply->figure->value);
        json_write_string(writer, "unit", reply->figure->unit);
    }
    if (reply->inquiry->range)
        write_test(writer, reply);
    if (reply->figure || reply->is_hint)
        json_write_boolean(writer, "hint", reply->is_hint);
    if (reply->is_disputed)
        json_write_boolean(writer, "disputed", true);
    json_write_strings(writer, "because", reply->because, reply->because_count);
    if (reply->question->advice)
        json_write_string(writer, "covers", reply->question->advice->covers);
    json_write_integer(writer, "devices", reply->device_count);
    json_write_integer(writer, "runs", reply->runs);
    json_begin_array(writer, "evidence");
    for (size_t i = 0; i < reply->cited_count; i++)
        write_record(writer, reply, reply->cited[i]);
    for (size_t i = 0; i < decision->published_count; i++)
        write_published(writer, reply, decision->published[i]);
    json_end_array(writer);
    if (decision->rule) {
        json_begin_object(writer, "rule");
        rule_write(writer, decision->rule);
        json_end_object(writer);
    }
    const struct tally *family = &decision->family;
    if (family->passed || family->failed || family->errors) {
        json_begin_object(writer, "family");
        json_write_integer(writer, "passed", family->passed);
        json_write_integer(writer, "failed", family->failed);
        json_write_integer(writer, "errors", family->errors);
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
