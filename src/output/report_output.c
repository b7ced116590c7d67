#include "output/report_output.h"

#include "files/json_print.h"
#include "output/trait_table.h"
#include "output/words.h"
#include "report/names.h"
#include "report/report_json.h"
#include "text/text.h"

#include <string.h>

enum { ANSWER_WIDTH = 9, ADVICE_INDENT = 2 + ANSWER_WIDTH, ADVICE_NAME_WIDTH = 27 };

/* The first of the traits behind a verdict, or null if the run has none of them. */
static const struct trait *first_cause(const struct verdict *verdict,
                                       const struct report_adapter *adapter)
{
    const struct trait *trait = NULL;
    for (size_t i = 0; !trait && i < verdict->because_count; i++)
        trait = trait_find(adapter->traits, adapter->trait_count, verdict->because[i]);
    return trait;
}

static void print_verdict(const struct terminal *terminal, const struct report_adapter *adapter,
                          const struct advice *advice, const struct verdict *verdict, bool verbose)
{
    struct arena arena = {0};
    terminal_cell(terminal, STYLE_PLAIN, 2, "");
    terminal_cell(terminal, style_of_answer(verdict->answer), ANSWER_WIDTH,
                  answer_names[verdict->answer]);
    terminal_cell(terminal, STYLE_BOLD, ADVICE_NAME_WIDTH, advice->name);
    terminal_wrap(terminal, STYLE_PLAIN, ADVICE_INDENT + ADVICE_NAME_WIDTH, advice->question);
    const struct trait *cause = first_cause(verdict, adapter);
    /* words_shortfall() has already given the reason of what is unsupported. */
    const bool has_reason = cause->reason && cause->status != TRAIT_HOLDS &&
                            cause->status != TRAIT_ERROR && cause->status != TRAIT_UNSUPPORTED &&
                            strcmp(cause->name, verdict->because[0]) == 0;
    if (verdict->answer != ANSWER_YES)
        terminal_paragraph(terminal, STYLE_DIM, ADVICE_INDENT,
                           arena_format(&arena, "%s%s%s.",
                                        words_shortfall(verdict, adapter, &arena),
                                        has_reason ? ": " : "", has_reason ? cause->reason : ""));
    if (verbose)
        terminal_paragraph(terminal, STYLE_DIM, ADVICE_INDENT,
                           arena_format(&arena, "A yes covers %s.", advice->covers));
    arena_finish(&arena);
}

/* Grouped by what the reader should do. */
static void print_advice(const struct terminal *terminal, const struct report_adapter *adapter,
                         bool verbose, struct arena *arena)
{
    static const struct {
        enum answer answer;
        const char *heading;
    } groups[] = {
        {ANSWER_YES, "You can use these here"},
        {ANSWER_NO, "These fail here, so take the portable path"},
        {ANSWER_UNKNOWN, "These are not settled, so take the portable path"},
    };
    struct name_list not_probed = {0};
    for (size_t g = 0; g < ARRAY_LENGTH(groups); g++) {
        const struct advice *advice;
        for (size_t i = 0, shown = 0; (advice = advice_at(i)); i++) {
            const struct verdict verdict = advice_derive(advice, adapter);
            if (verdict.answer != groups[g].answer)
                continue;
            if (!shown++)
                terminal_heading(terminal, groups[g].heading);
            if (first_cause(&verdict, adapter))
                print_verdict(terminal, adapter, advice, &verdict, verbose);
            else
                name_list_add(&not_probed, advice->name, arena);
        }
    }
    if (!not_probed.count)
        return;
    terminal_cell(terminal, STYLE_PLAIN, 2, "");
    terminal_cell(terminal, STYLE_DOUBT, ANSWER_WIDTH, answer_names[ANSWER_UNKNOWN]);
    terminal_wrap(terminal, STYLE_PLAIN, ADVICE_INDENT,
                  arena_format(arena, "%s: this run did not probe all that is needed.",
                               text_list(not_probed.names, not_probed.count, arena)));
}

static void print_adapter(const struct terminal *terminal, const struct report *report,
                          const struct report_adapter *adapter, bool verbose)
{
    struct arena arena = {0};
    const struct name_list *altered_by = &adapter->altered_by;
    terminal_heading(terminal, adapter->adapter.identity.name);
    terminal_paragraph(terminal, STYLE_PLAIN, 0,
                       words_identity(&adapter->adapter.identity, &arena));
    if (altered_by->count)
        terminal_paragraph(terminal, STYLE_DOUBT, 0,
                           arena_format(&arena,
                                        "Altered by %s; an unaltered run may give other results.",
                                        text_list(altered_by->names, altered_by->count, &arena)));
    print_advice(terminal, adapter, verbose, &arena);
    if (verbose)
        output_trait_table(terminal, report, adapter);
    else
        output_trait_summary(terminal, adapter);
    arena_finish(&arena);
}

void output_report_text(FILE *stream, const struct report *report, bool verbose)
{
    const struct terminal terminal = terminal_for(stream);
    terminal_print(&terminal, STYLE_DIM, "Run %s, %s, %s, seed %u", report->id, report->started_at,
                   level_names[report->level], report->seed);
    if (report->label)
        terminal_print(&terminal, STYLE_DIM, ", label %s", report->label);
    terminal_end_line(&terminal);
    if (!report->complete)
        terminal_paragraph(&terminal, STYLE_DOUBT, 0,
                           "This run is incomplete: it was interrupted, or is still going.");
    for (size_t i = 0; i < report->adapter_count; i++)
        print_adapter(&terminal, report, &report->adapters[i], verbose);
}

void output_report_json(FILE *stream, const struct report *report)
{
    struct json_writer writer = {.indented_depth = REPORT_INDENTED_DEPTH};
    report_write(&writer, report, advice_write);
    json_writer_print(&writer, stream);
}
