#include "server/pages/releases.h"

#include "fleet/cell.h"
#include "output/words.h"

static void write_voices(struct html *html, struct voices voices, const char *what)
{
    if (voices.trusted || voices.untrusted)
        html_print(html, "<small>%s: %s</small>", what, words_voices(voices, &html->arena));
}

static void write_verdict(struct html *html, const struct pooled_verdict *verdict)
{
    const enum standing standing = pooled_standing(verdict);
    if (standing == STANDING_UNCONFIRMED && verdict->errors.trusted)
        html_status(html, TRAIT_ERROR);
    else if (standing == STANDING_TRUSTED || standing == STANDING_VIOLATED)
        html_status(html, standing == STANDING_TRUSTED ? TRAIT_HOLDS : TRAIT_VIOLATED);
    else
        html_print(html, "<span class=\"mark %s\">%s</span>",
                   standing == STANDING_UNCONFIRMED ? "plain" : "doubt", standing_names[standing]);
    write_voices(html, verdict->violations, "failed");
    write_voices(html, verdict->passes, "passed");
    write_voices(html, verdict->errors, "crashed or could not run");
}

void write_trait_link(struct html *html, const char *name)
{
    const struct trait_declaration *declared = catalogue_trait(name);
    html_print(html, "<a href=\"trait?name=%s\" title=\"%s\">%s</a>", name,
               declared ? declared->meaning : "", name);
}

void write_trait(struct html *html, const struct pooled *pooled, const char *name)
{
    const struct pooled_verdict *verdict = pooled_find_verdict(pooled, name);
    const struct pooled_figure *figure = pooled_find_figure(pooled, name);
    if (figure) {
        html_figure(html, figure->median, catalogue_trait(name)->unit);
        html_print(html, "<small>");
        if (figure->lowest < figure->highest)
            html_print(html, "%s to %s, ", words_number(figure->lowest, &html->arena),
                       words_number(figure->highest, &html->arena));
        html_print(html, "%u submitter%s</small>", figure->submitters,
                   figure->submitters == 1 ? "" : "s");
    }
    if (verdict)
        write_verdict(html, verdict);
    if (!verdict && !figure)
        html_print(html, "<span class=\"dim\">no result</span>");
}

struct grid {
    const struct pooled_column *columns;
    size_t count;
    const struct family *family;
};

typedef bool row_filter(const struct grid *grid, const struct trait_declaration *declared);

static bool fails(const struct pooled_verdict *verdict)
{
    return verdict && pooled_standing(verdict) >= STANDING_DISPUTED;
}

static bool is_failing(const struct grid *grid, const struct trait_declaration *declared)
{
    for (size_t i = 0; i < grid->count; i++)
        if (fails(pooled_find_verdict(&grid->columns[i].pooled, declared->name)))
            return true;
    return false;
}

static bool has_result(const struct grid *grid, const struct trait_declaration *declared)
{
    for (size_t i = 0; i < grid->count; i++)
        if (pooled_find_verdict(&grid->columns[i].pooled, declared->name) ||
            pooled_find_figure(&grid->columns[i].pooled, declared->name))
            return true;
    return false;
}

static bool is_main_figure(const struct grid *grid, const struct trait_declaration *declared)
{
    return declared->headline && declared->better != BETTER_HOLDS && has_result(grid, declared);
}

static bool is_of_family(const struct grid *grid, const struct trait_declaration *declared)
{
    return catalogue_family_of(declared->name) == grid->family && has_result(grid, declared);
}

/* Verdicts differ if one fails and the other does not, and figures by the rules of `diff`. */
static bool differs(const struct pooled *first, const struct pooled *other,
                    const struct trait_declaration *declared)
{
    const struct pooled_verdict *verdicts[] = {pooled_find_verdict(first, declared->name),
                                               pooled_find_verdict(other, declared->name)};
    const struct pooled_figure *figures[] = {pooled_find_figure(first, declared->name),
                                             pooled_find_figure(other, declared->name)};
    if (verdicts[0] && verdicts[1] && fails(verdicts[0]) != fails(verdicts[1]))
        return true;
    return figures[0] && figures[1] &&
           figures_differ(&(struct figures){.median = figures[0]->median},
                          &(struct column){.name = declared->name}, figures[1]->median);
}

static bool has_difference(const struct grid *grid, const struct trait_declaration *declared)
{
    for (size_t i = 1; i < grid->count; i++)
        if (differs(&grid->columns->pooled, &grid->columns[i].pooled, declared))
            return true;
    return false;
}

static void begin_table(struct html *html, const struct grid *grid)
{
    html_print(html, "<div class=\"scroll\" tabindex=\"0\"><table class=\"matrix\"><thead><tr>"
                     "<th scope=\"col\">Trait");
    for (size_t i = 0; i < grid->count; i++)
        html_print(html, "<th scope=\"col\"><b>%s</b>%s", grid->columns[i].title,
                   grid->columns[i].note);
    html_print(html, "<tbody>\n");
}

static void write_table(struct html *html, const struct grid *grid, row_filter *wanted)
{
    size_t rows = 0;
    const struct trait_declaration *declared;
    for (size_t place = 0; (declared = pool_trait_at(place)); place++) {
        if (!wanted(grid, declared))
            continue;
        if (!rows++)
            begin_table(html, grid);
        html_print(html, "<tr><th scope=\"row\">");
        write_trait_link(html, declared->name);
        for (size_t i = 0; i < grid->count; i++) {
            const struct pooled_column *column = &grid->columns[i];
            html_begin_cell(html,
                            column->note
                                ? arena_format(&html->arena, "%s, %s", column->title, column->note)
                                : column->title,
                            differs(&grid->columns->pooled, &column->pooled, declared));
            write_trait(html, &column->pooled, declared->name);
        }
        html_print(html, "\n");
    }
    html_print(html, rows ? "</table></div>\n" : "<p class=\"dim\">None.</p>\n");
}

void write_trait_sections(struct html *html, const struct pooled_column *columns, size_t count)
{
    struct grid grid = {.columns = columns, .count = count};
    html_print(html, "<h2>Violated or disputed</h2>\n<div class=\"card\" id=\"failures\">");
    write_table(html, &grid, is_failing);
    html_print(html, "</div>\n<h2>Main figures</h2>\n<p class=\"dim\">Each is the median over "
                     "submitters, trusted or not, who each give the median of their runs.</p>\n"
                     "<div class=\"card\" id=\"figures\">");
    write_table(html, &grid, is_main_figure);
    if (count > 1) {
        html_print(html,
                   "</div>\n<h2>Differences</h2>\n<p class=\"dim\">A bar marks a result that "
                   "differs from the first in its row: a verdict, a count, or a timing by over "
                   "10%%.</p>\n<div class=\"card\" id=\"differences\">");
        write_table(html, &grid, has_difference);
    }
    html_print(html, "</div>\n<h2>All traits</h2>\n<div class=\"stack\">\n");
    for (size_t i = 0; (grid.family = catalogue_at(i)); i++) {
        html_print(html, "<details class=\"card\"><summary>");
        html_family(html, grid.family);
        html_print(html, "</summary>");
        write_table(html, &grid, is_of_family);
        html_print(html, "</details>\n");
    }
    html_print(html, "</div>\n");
}
