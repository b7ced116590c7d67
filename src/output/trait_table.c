#include "output/trait_table.h"

#include "output/words.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "text/text.h"

#include <string.h>

enum { NAME_WIDTH = 34, DETAIL_INDENT = 6, MIN_COLUMN_WIDTH = 10 };

static enum style style_of(const struct trait *trait)
{
    static const enum style styles[] = {
        [TRAIT_INCONCLUSIVE] = STYLE_DOUBT, [TRAIT_HOLDS] = STYLE_GOOD,
        [TRAIT_VIOLATED] = STYLE_BAD,       [TRAIT_MEASURED] = STYLE_PLAIN,
        [TRAIT_UNSUPPORTED] = STYLE_DIM,    [TRAIT_SKIPPED] = STYLE_DIM,
        [TRAIT_ERROR] = STYLE_BAD,
    };
    return trait->noisy ? STYLE_DOUBT : styles[trait->status];
}

static void print_row(const struct terminal *terminal, const char *label, const struct trait *trait,
                      struct arena *arena)
{
    const bool measured = trait->status == TRAIT_MEASURED;
    terminal_cell(terminal, STYLE_PLAIN, 2, "");
    terminal_cell(terminal, STYLE_PLAIN, NAME_WIDTH, label);
    if (!measured)
        terminal_print(terminal, style_of(trait), "%s", trait_status_names[trait->status]);
    if (trait->failure != FAILURE_NONE)
        terminal_print(terminal, STYLE_BAD, " (%s)", failure_names[trait->failure]);
    if (trait->has_value)
        terminal_print(terminal, measured ? style_of(trait) : STYLE_PLAIN, "%s%s%s%s",
                       measured ? "" : ": ", words_number(trait->value, arena),
                       trait->unit ? " " : "", trait->unit ? trait->unit : "");
    if (trait->spread >= 0.0005)
        terminal_print(terminal, STYLE_DIM, ", spread %.1f%%", 100 * trait->spread);
    if (trait->noisy)
        terminal_print(terminal, STYLE_DOUBT, ", noisy");
    if (trait->status == TRAIT_HOLDS && trait->trials && !trait->has_value)
        terminal_print(terminal, STYLE_DIM, " in %s trial%s",
                       words_number((double)trait->trials, arena), trait->trials == 1 ? "" : "s");
    terminal_end_line(terminal);
}

static void print_series(const struct terminal *terminal, const struct trait *trait,
                         struct arena *arena)
{
    const struct series *series = &trait->series;
    const size_t axis_count = series_axis_count(series);
    int widths[SERIES_MAX_AXES] = {0};
    terminal_cell(terminal, STYLE_PLAIN, DETAIL_INDENT, "");
    for (size_t axis = 0; axis < axis_count; axis++)
        widths[axis] =
            terminal_print(terminal, STYLE_DIM, "%*.40s  ", MIN_COLUMN_WIDTH, series->axes[axis]);
    const int value_width = terminal_print(terminal, STYLE_DIM, "%*.40s", MIN_COLUMN_WIDTH,
                                           trait->unit ? trait->unit : "value");
    terminal_end_line(terminal);
    for (size_t i = 0; i < series->count; i++) {
        const struct series_point *point = &series->points[i];
        terminal_cell(terminal, STYLE_PLAIN, DETAIL_INDENT, "");
        for (size_t axis = 0; axis < axis_count; axis++)
            terminal_print(terminal, STYLE_PLAIN, "%*s  ", widths[axis] - 2,
                           words_number(point->at[axis], arena));
        terminal_print(terminal, STYLE_PLAIN, "%*s", value_width,
                       words_number(point->value, arena));
        if (point->spread >= 0.0005)
            terminal_print(terminal, STYLE_DIM, "  spread %.1f%%", 100 * point->spread);
        terminal_end_line(terminal);
    }
}

static void print_evidence(const struct terminal *terminal, const struct report *report,
                           const struct identity *identity, const struct trait *trait,
                           struct arena *arena)
{
    if (trait->witness)
        terminal_lines(terminal, STYLE_PLAIN, DETAIL_INDENT, trait->witness);
    const char *family = arena_format(arena, "%.*s", (int)strcspn(trait->name, "."), trait->name);
    if (trait->status == TRAIT_VIOLATED)
        terminal_paragraph(
            terminal, STYLE_DIM, DETAIL_INDENT,
            arena_format(arena, "Repeat: %s", words_repeat(report, identity, family, arena)));
    if (trait->series.count)
        print_series(terminal, trait, arena);
}

/* One crash or missing prerequisite gives many traits the same story, which is told once. */
static bool same_story(const struct trait *a, const struct trait *b)
{
    return a->status == b->status && a->status != TRAIT_VIOLATED && !a->has_value &&
           a->status != TRAIT_HOLDS && a->failure == b->failure && a->reason && b->reason &&
           strcmp(a->reason, b->reason) == 0;
}

/* The reason, and which of the traits after this one share it. Those get no row of their own. */
static const char *story(const struct trait *trait, size_t alike, struct arena *arena)
{
    enum { MOST_NAMED = 3 };
    const char *names[MOST_NAMED];
    if (alike == 0)
        return trait->reason;
    if (alike > MOST_NAMED)
        return arena_format(arena, "%s (likewise %zu more, up to %s)", trait->reason, alike,
                            trait[alike].name);
    for (size_t i = 0; i < alike; i++)
        names[i] = trait[i + 1].name;
    return arena_format(arena, "%s (likewise %s)", trait->reason, text_list(names, alike, arena));
}

void output_trait_table(const struct terminal *terminal, const struct report *report,
                        const struct report_adapter *adapter)
{
    struct arena arena = {0};
    terminal_heading(terminal, adapter->trait_count ? "Traits" : "No traits were recorded.");
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        print_row(terminal, trait->name, trait, &arena);
        if (trait->reason)
            terminal_paragraph(terminal, STYLE_DIM, DETAIL_INDENT, trait->reason);
        print_evidence(terminal, report, &adapter->adapter.identity, trait, &arena);
    }
    arena_finish(&arena);
}

static void print_figures(const struct terminal *terminal, const struct report_adapter *adapter,
                          struct arena *arena)
{
    for (size_t i = 0, shown = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        const struct trait_declaration *declared = catalogue_trait(trait->name);
        if (trait->status != TRAIT_MEASURED || !declared || !declared->headline)
            continue;
        if (!shown++)
            terminal_heading(terminal, "Main figures");
        print_row(terminal, declared->title ? declared->title : trait->name, trait, arena);
    }
}

static void print_faults(const struct terminal *terminal, const struct report_adapter *adapter,
                         struct arena *arena)
{
    for (size_t i = 0, shown = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        if (trait->status != TRAIT_VIOLATED && trait->status != TRAIT_ERROR)
            continue;
        if (!shown++)
            terminal_heading(terminal, "Tests that failed");
        print_row(terminal, trait->name, trait, arena);
        size_t alike = 0;
        for (; i + 1 < adapter->trait_count && same_story(trait, trait + alike + 1); i++)
            alike++;
        if (trait->reason)
            terminal_paragraph(terminal, STYLE_DIM, DETAIL_INDENT, story(trait, alike, arena));
    }
}

void output_trait_summary(const struct terminal *terminal, const struct report_adapter *adapter)
{
    struct arena arena = {0};
    print_figures(terminal, adapter, &arena);
    print_faults(terminal, adapter, &arena);
    size_t left_open = 0;
    for (size_t i = 0; i < adapter->trait_count; i++)
        left_open += adapter->traits[i].status == TRAIT_SKIPPED ||
                     adapter->traits[i].status == TRAIT_INCONCLUSIVE;
    terminal_end_line(terminal);
    terminal_paragraph(
        terminal, STYLE_DIM, 0,
        arena_format(
            &arena,
            "A yes covers only the way of writing a kernel that was tested. In WGSL, keep each "
            "flag and its data in the same atomic word. Add --verbose to see what each yes covers, "
            "and every trait (%zu in all, %zu skipped or inconclusive).",
            adapter->trait_count, left_open));
    arena_finish(&arena);
}
