#include "output/query_output.h"

#include "advice/pooled.h"
#include "files/json_print.h"
#include "output/words.h"
#include "report/names.h"
#include "report/report_json.h"
#include "text/text.h"

#include <string.h>

enum { NAME_WIDTH = 27, INDENT = 4, DATE_LENGTH = 10 };

static const char *runs_in_words(uint64_t runs, const char *kind, struct arena *arena)
{
    return arena_format(arena, "%s %s run%s", words_number((double)runs, arena), kind,
                        runs == 1 ? "" : "s");
}

static const char *record_runs_in_words(const struct record *record, struct arena *arena)
{
    return runs_in_words(record->runs,
                         record->source == SOURCE_BUILTIN ? "built-in"
                         : record->source == SOURCE_CROWD ? "pooled"
                                                          : source_names[record->source],
                         arena);
}

static const char *voices_in_words(struct voices voices, struct arena *arena)
{
    return arena_format(arena, "%u trusted and %u untrusted", voices.trusted, voices.untrusted);
}

static const char *record_in_words(const struct record *record, struct arena *arena)
{
    const struct particulars *particulars = record->particulars;
    const char *dates = arena_prefix(arena, particulars->last_run_at, DATE_LENGTH);
    if (strncmp(particulars->first_run_at, dates, DATE_LENGTH) != 0)
        dates = arena_format(arena, "%.*s to %s", DATE_LENGTH, particulars->first_run_at, dates);
    const char *version = record->version.text ? record->version.text : "of unknown version";
    if (particulars->pooled)
        return arena_format(arena, "%s by %s submitters on driver %s, %s, from %s",
                            record_runs_in_words(record, arena),
                            voices_in_words(particulars->pooled->submitters, arena), version, dates,
                            particulars->repository ? particulars->repository : "this repository");
    return arena_format(arena, "%s at level %s on driver %s, %s%s%s",
                        record_runs_in_words(record, arena), level_names[record->level], version,
                        dates, record->source == SOURCE_BUILTIN ? "" : "; the last is ",
                        record->source == SOURCE_BUILTIN ? "" : particulars->last_run_id);
}

static void print_pooled_trait(const struct terminal *terminal, const struct pooled *pooled,
                               const char *name, struct arena *arena)
{
    const struct pooled_figure *figure = pooled_find_figure(pooled, name);
    const struct pooled_verdict *verdict = pooled_find_verdict(pooled, name);
    if (figure)
        terminal_paragraph(terminal, STYLE_DIM, INDENT + 2,
                           arena_format(arena, "%s: the median of %u, from %s to %s", name,
                                        figure->submitters, words_number(figure->lowest, arena),
                                        words_number(figure->highest, arena)));
    if (!verdict)
        return;
    const enum standing standing = pooled_standing(verdict);
    const char *line = arena_format(arena, "%s: %s; passed for %s", name, standing_names[standing],
                                    voices_in_words(verdict->passes, arena));
    if (standing >= STANDING_DISPUTED)
        line = arena_format(arena, "%s, failed for %s", line,
                            voices_in_words(verdict->violations, arena));
    terminal_paragraph(terminal, STYLE_DIM, INDENT + 2, line);
}

static void print_traits(const struct terminal *terminal, const struct reply *reply,
                         const struct particulars *particulars, struct arena *arena)
{
    for (size_t i = 0; i < reply->because_count; i++) {
        const struct trait *trait =
            trait_find(particulars->traits, particulars->trait_count, reply->because[i]);
        if (particulars->pooled)
            print_pooled_trait(terminal, particulars->pooled, reply->because[i], arena);
        if (!trait || particulars->pooled)
            continue;
        const char *line =
            arena_format(arena, "%s: %s", trait->name, trait_status_names[trait->status]);
        if (trait->status == TRAIT_MEASURED)
            line = arena_format(arena, "%s as %s", line, words_number(trait->value, arena));
        if (trait->trials)
            line = arena_format(arena, "%s, %s trial%s", line,
                                words_number((double)trait->trials, arena),
                                trait->trials == 1 ? "" : "s");
        if (trait->reason)
            line = arena_format(arena, "%s; %s", line, trait->reason);
        terminal_paragraph(terminal, STYLE_DIM, INDENT + 2, line);
    }
}

static void print_rule(const struct terminal *terminal, const char *heading,
                       const struct rule *rule, struct arena *arena)
{
    terminal_paragraph(terminal, STYLE_PLAIN, INDENT,
                       arena_format(arena, "%s: %s", heading, rule->reason));
    if (rule->link) {
        terminal_print(terminal, STYLE_DIM, "%*s%s", INDENT, "", rule->link);
        terminal_end_line(terminal);
    }
}

static void print_outlook(const struct terminal *terminal, const struct reply *reply, bool in_full,
                          struct arena *arena)
{
    const struct decision *decision = &reply->decision;
    const char *reason = reply_outlook_reason(reply, arena);
    if (reason && decision->grade == GRADE_LIKELY)
        reason = arena_format(arena, "%s To take that for a yes, give --accept %s.", reason,
                              basis_names[decision->basis]);
    if (reason)
        terminal_paragraph(terminal, STYLE_PLAIN, INDENT, reason);
    for (size_t i = 0; i < decision->published_count && (in_full || !i); i++) {
        const struct rule *published = decision->published[i];
        print_rule(
            terminal,
            arena_format(arena, "Seen under %s%s", published->seen_under,
                         reply_crosses_api(reply, published) ? ", which is another API" : ""),
            published, arena);
    }
}

static void print_grounds(const struct terminal *terminal, const struct reply *reply, bool in_full,
                          struct arena *arena)
{
    const struct decision *decision = &reply->decision;
    /* A rule that names the advice blames every trait that it needs, though none has failed. */
    const bool by_rule_alone = decision->rule && !decision->release;
    if ((decision->grade == GRADE_NO && !reply->figure && !by_rule_alone) ||
        (decision->gap == GAP_UNTESTED && !in_full))
        terminal_paragraph(terminal, STYLE_PLAIN, INDENT,
                           arena_format(arena, "%s: %s",
                                        decision->grade == GRADE_NO ? "Failed" : "Not yet settled",
                                        text_list(reply->because, reply->because_count, arena)));
    const struct rule *rule = decision->rule;
    const bool may_apply = decision->gap && decision->gap != GAP_OVERRIDE;
    if (rule)
        print_rule(terminal,
                   arena_format(arena, "Rule %s%s", rule->id, may_apply ? " may apply" : ""), rule,
                   arena);
    uint64_t uncited = reply->runs;
    for (size_t i = 0; i < reply->cited_count; i++) {
        terminal_paragraph(terminal, STYLE_PLAIN, INDENT, record_in_words(reply->cited[i], arena));
        if (in_full)
            print_traits(terminal, reply, reply->cited[i]->particulars, arena);
        uncited -= reply->cited[i]->runs;
    }
    if (uncited)
        terminal_paragraph(terminal, STYLE_PLAIN, INDENT, runs_in_words(uncited, "other", arena));
    const struct tally *family = &decision->family;
    if (family->passed || family->failed || family->errors)
        terminal_paragraph(terminal, STYLE_PLAIN, INDENT,
                           arena_format(arena,
                                        "Runs in its family: %s passed, %s failed, %s in error",
                                        words_number((double)family->passed, arena),
                                        words_number((double)family->failed, arena),
                                        words_number((double)family->errors, arena)));
}

static void print_source(const struct terminal *terminal, const struct reply *reply)
{
    static const char *const sources[] = {
        [SOURCE_OVERRIDE] = "your override",     [SOURCE_LOCAL] = "your own runs",
        [SOURCE_IMPORTED] = "imported runs",     [SOURCE_CROWD] = "a repository",
        [SOURCE_BUILTIN] = "built-in knowledge",
    };
    const struct decision *decision = &reply->decision;
    if (decision->source == SOURCE_NONE)
        return;
    terminal_print(terminal, STYLE_DIM, "  from %s", sources[decision->source]);
    if (decision->match >= MATCH_DEVICE)
        terminal_print(terminal, STYLE_DIM, ", %s",
                       decision->match == MATCH_EXACT ? "at this driver version"
                       : reply->inquiry->version.text ? "at another driver version"
                                                      : "at some driver version");
}

static void print_reply(const struct terminal *terminal, const struct reply *reply, bool in_full,
                        struct arena *arena)
{
    const struct decision *decision = &reply->decision;
    const struct range *range = reply->inquiry->range;
    terminal_cell(terminal, STYLE_BOLD, NAME_WIDTH,
                  range ? arena_format(arena, "%s is %s? ", reply->question->name,
                                       range_in_words(*range, arena))
                        : reply->question->name);
    if (reply_is_value(reply))
        terminal_print(terminal, STYLE_PLAIN, "%s %s%s", words_number(reply->figure->value, arena),
                       reply->figure->unit ? reply->figure->unit : "",
                       reply->is_advertised ? ", as advertised"
                       : reply->is_hint     ? ", as a hint"
                                            : "");
    else
        terminal_print(terminal, style_of_answer(reply_answer(reply)), "%s", reply_word(reply));
    if (decision->basis)
        terminal_print(terminal, STYLE_BOLD, "  %s (basis %s)",
                       decision->grade == GRADE_YES ? "accepted" : grade_outlook(decision->grade),
                       basis_names[decision->basis]);
    print_source(terminal, reply);
    if (reply->is_disputed || (reply->is_hint && !reply->figure))
        terminal_print(terminal, STYLE_DOUBT, ", %s", reply->is_disputed ? "disputed" : "a hint");
    terminal_end_line(terminal);
    const struct advice *advice = reply->question->advice;
    if (advice)
        terminal_paragraph(
            terminal, STYLE_PLAIN, INDENT,
            in_full || decision->grade == GRADE_YES
                ? arena_format(arena, "%s A yes covers %s.", advice->question, advice->covers)
                : advice->question);
    if (decision->grade == GRADE_YES && decision->release && reply->inquiry->key.or_direct &&
        !*decision->candidate->device->key.runtime)
        terminal_paragraph(terminal, STYLE_DOUBT, INDENT,
                           "This was measured on direct Vulkan, which does not test wgpu's "
                           "compiler. To count only runs through wgpu, give --runtime wgpu.");
    print_outlook(terminal, reply, in_full, arena);
    print_grounds(terminal, reply, in_full, arena);
}

static bool settled_alike(const struct reply *one, const struct reply *other)
{
    return one->to_settle && other->to_settle && strcmp(one->to_settle, other->to_settle) == 0;
}

void output_replies_text(FILE *stream, const struct identity *identity, const struct reply *replies,
                         size_t count)
{
    struct arena arena = {0};
    const struct terminal terminal = terminal_for(stream);
    terminal_print(&terminal, STYLE_BOLD, "%s",
                   identity->name ? identity->name : "Unnamed adapter");
    terminal_end_line(&terminal);
    terminal_paragraph(&terminal, STYLE_DIM, 0, words_identity(identity, &arena));
    terminal_end_line(&terminal);
    for (size_t i = 0, alike = 0; i < count; i++) {
        print_reply(&terminal, &replies[i], count == 1, &arena);
        alike = i && settled_alike(&replies[i - 1], &replies[i]) ? alike + 1 : 1;
        if (!replies[i].to_settle || (i + 1 < count && settled_alike(&replies[i], &replies[i + 1])))
            continue;
        if (alike == 1)
            terminal_paragraph(&terminal, STYLE_DOUBT, INDENT, replies[i].to_settle);
        else
            terminal_paragraph(
                &terminal, STYLE_DOUBT, 0,
                arena_format(&arena, "For the %zu answers above: %s", alike, replies[i].to_settle));
    }
    arena_finish(&arena);
}

void output_replies_json(FILE *stream, const struct identity *identity, const struct reply *replies,
                         size_t count)
{
    struct json_writer writer = {.indented_depth = 4};
    replies_write(&writer, identity, replies, count);
    json_writer_print(&writer, stream);
}
