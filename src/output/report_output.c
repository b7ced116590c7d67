#include "output/report_output.h"

#include "files/json_print.h"
#include "output/trait_table.h"
#include "output/words.h"
#include "report/names.h"
#include "report/report_json.h"
#include "text/text.h"

enum { ANSWER_WIDTH = 9, ADVICE_INDENT = 2 + ANSWER_WIDTH, ADVICE_NAME_WIDTH = 22 };

static void print_verdict(const struct terminal *terminal, const struct report_adapter *adapter,
                          const struct advice *advice, const struct verdict *verdict,
                          struct arena *arena)
{
    terminal_cell(terminal, STYLE_PLAIN, 2, "");
    terminal_cell(terminal, style_of_answer(verdict->answer), ANSWER_WIDTH,
                  answer_names[verdict->answer]);
    terminal_cell(terminal, STYLE_BOLD, ADVICE_NAME_WIDTH, advice->name);
    terminal_wrap(terminal, STYLE_PLAIN, ADVICE_INDENT + ADVICE_NAME_WIDTH, advice->question);
    if (verdict->answer != ANSWER_YES)
        terminal_paragraph(terminal, STYLE_PLAIN, ADVICE_INDENT,
                           arena_format(arena, "Take the portable path: %s.",
                                        words_shortfall(verdict, adapter, arena)));
    terminal_paragraph(terminal, STYLE_DIM, ADVICE_INDENT,
                       arena_format(arena, "Covers %s.", advice->covers));
}

static bool was_probed(const struct verdict *verdict, const struct report_adapter *adapter)
{
    for (size_t i = 0; i < verdict->because_count; i++)
        if (trait_find(adapter->traits, adapter->trait_count, verdict->because[i]))
            return true;
    return false;
}

static void print_advice(const struct terminal *terminal, const struct report_adapter *adapter,
                         struct arena *arena)
{
    struct name_list not_probed = {0};
    terminal_heading(terminal, "Advice");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        const struct verdict verdict = advice_derive(advice, adapter);
        if (was_probed(&verdict, adapter))
            print_verdict(terminal, adapter, advice, &verdict, arena);
        else
            name_list_add(&not_probed, advice->name, arena);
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
                           arena_format(&arena, "Altered by %s; results may differ without.",
                                        text_list(altered_by->names, altered_by->count, &arena)));
    print_advice(terminal, adapter, &arena);
    output_trait_table(terminal, report, adapter, verbose);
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
