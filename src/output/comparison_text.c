#include "output/comparison_output.h"

#include "output/comparison_words.h"
#include "output/words.h"

#include <string.h>

enum { INDENT = 2, CHANGE_WIDTH = 12, NAME_WIDTH = 36 };

/* A check sums up what it excused. A plain comparison gives each a row, if there is a result. */
static bool has_row(const struct difference *difference, bool judged)
{
    return difference->change != CHANGE_EXCUSED ||
           (!judged &&
            (trait_is_decided(difference->before) || trait_is_decided(difference->after)));
}

static void print_row(const struct terminal *terminal, const struct difference *difference,
                      struct arena *arena)
{
    const enum change change = difference->change;
    const enum style style = change_fails(change)      ? STYLE_BAD
                             : change == CHANGE_BETTER ? STYLE_GOOD
                                                       : STYLE_DOUBT;
    terminal_cell(terminal, STYLE_PLAIN, INDENT, "");
    terminal_cell(terminal, style, CHANGE_WIDTH, change_names[change]);
    terminal_cell(terminal, STYLE_PLAIN, NAME_WIDTH, difference->name);
    terminal_print(terminal, STYLE_PLAIN, "%s -> %s", words_before(difference, arena),
                   words_after(difference, arena));
    terminal_end_line(terminal);
    const char *detail = words_detail(difference, arena);
    if (*detail)
        terminal_paragraph(terminal, STYLE_DIM, INDENT + CHANGE_WIDTH, detail);
}

static void print_sentences(const struct terminal *terminal, int indent, struct name_list sentences)
{
    for (size_t i = 0; i < sentences.count; i++)
        terminal_paragraph(terminal, STYLE_PLAIN, indent, sentences.names[i]);
}

static void print_advice(const struct terminal *terminal, const struct comparison *comparison,
                         struct arena *arena)
{
    if (comparison->advice_count)
        terminal_heading(terminal, "Changed advice");
    for (size_t i = 0; i < comparison->advice_count; i++) {
        const struct advice_change *change = &comparison->advice[i];
        terminal_paragraph(terminal, style_of_answer(change->after.answer), INDENT,
                           words_advice_change(comparison, change, arena));
        /* Never wrapped, so that it can be pasted. */
        terminal_print(terminal, STYLE_DIM, "%*sRepeat: %s", 2 * INDENT, "",
                       words_advice_repeat(comparison, change, arena));
        terminal_end_line(terminal);
    }
}

static void print_pair(const struct terminal *terminal, const struct comparison *comparison,
                       const struct adapter_comparison *pair, bool judged)
{
    struct arena arena = {0};
    terminal_heading(terminal, words_pair(comparison, pair, &arena));
    if (words_unpaired(pair))
        terminal_paragraph(terminal, pair->after ? STYLE_DOUBT : STYLE_BAD, INDENT,
                           words_unpaired(pair));
    for (const struct difference **row = rows_of(pair, &arena); *row; row++)
        if (has_row(*row, judged))
            print_row(terminal, *row, &arena);
    print_sentences(terminal, INDENT, pair->notes);
    if (judged)
        print_sentences(terminal, INDENT, words_excuses(pair, &arena));
    arena_finish(&arena);
}

void output_comparison_text(FILE *stream, const struct comparison *comparison,
                            const struct gate_result *result)
{
    const struct terminal terminal = terminal_for(stream);
    struct arena arena = {0};
    const struct report *before = comparison->before, *after = comparison->after;
    if (strcmp(before->id, after->id) == 0)
        terminal_print(&terminal, STYLE_DIM, "Run %.8s of %s", after->id, after->started_at);
    else
        terminal_print(&terminal, STYLE_DIM, "From run %.8s of %s to run %.8s of %s", before->id,
                       before->started_at, after->id, after->started_at);
    terminal_end_line(&terminal);
    print_advice(&terminal, comparison, &arena);
    for (size_t i = 0; i < comparison->adapter_count; i++)
        print_pair(&terminal, comparison, &comparison->adapters[i], result != NULL);
    terminal_end_line(&terminal);
    print_sentences(&terminal, 0, comparison->notes);
    if (result)
        terminal_paragraph(&terminal, result->passed ? STYLE_GOOD : STYLE_BAD, 0, result->summary);
    else
        terminal_paragraph(&terminal, STYLE_BOLD, 0,
                           arena_format(&arena, "In all: %s.", words_totals(comparison, &arena)));
    arena_finish(&arena);
}
