#include "html/matrix.h"

#include "html/pieces.h"
#include "output/words.h"
#include "report/browser.h"

#include <math.h>
#include <string.h>

void html_outcome(struct html *html, const struct column *column, const struct share *share)
{
    if (column->advice)
        html_answer(html, (enum answer)share->outcome);
    else
        html_status(html, (enum trait_status)share->outcome);
}

static void write_version(struct html *html, const struct fleet_release *release)
{
    html_print(html, "%s", release->version.text ? release->version.text : "of unknown version");
    if (release->identity.os_version)
        html_print(html, " over OS %s", release->identity.os_version);
    if (release->identity.runtime)
        html_print(html, " through %s", release->identity.runtime);
}

void html_release(struct html *html, const struct fleet_release *release)
{
    const struct identity *identity = &release->identity;
    html_print(html, "%s <small>%s%s ", identity->name,
               identity_is_self_declared(identity) ? "self-declared name, " : "",
               identity->driver_name ? identity->driver_name : "driver");
    write_version(html, release);
    if (identity->api && strcmp(identity->api, "vulkan") != 0)
        html_print(html, ", %s", identity->api);
    if (identity->os)
        html_print(html, ", %s", identity->os);
    if (release->device->altered)
        html_print(html, ", <b>altered by a layer or setting</b>");
    html_print(html, "</small>");
}

void html_advice_key(struct html *html)
{
    html_print(html, "<ul class=\"key\">\n");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        html_print(html, "<li><small><code>%s</code>: %s A yes covers %s.</small>\n", advice->name,
                   advice->question, advice->covers);
    html_print(html, "</ul>\n");
}

static void write_heading(struct html *html, const struct column *column)
{
    const struct trait_declaration *declared = column->declared;
    html_print(html, "<th scope=\"col\" title=\"%s\">",
               column->advice ? column->advice->question
               : declared     ? declared->meaning
                              : "");
    if (declared && declared->title)
        html_print(html, "<b>%s</b>", declared->title);
    html_name(html, column->name);
}

static void begin_table(struct html *html, const char *corner, const struct fleet *fleet,
                        const bool *shown)
{
    html_print(html,
               "<div class=\"scroll\" tabindex=\"0\"><table class=\"matrix\"><thead><tr>"
               "<th scope=\"col\">%s",
               corner);
    for (size_t i = 0; i < fleet->column_count; i++)
        if (shown[i])
            write_heading(html, &fleet->columns[i]);
    html_print(html, "<tbody>\n");
}

/* Leaves the cell open, for a remark. */
static void write_cell(struct html *html, const struct tally *tally, const struct column *column)
{
    const struct cell *cell = &tally->cells[column->index];
    const struct share *leader = cell_leader(cell, column);
    html_begin_cell(html, column->name, cell_is_split(cell, column));
    if (!leader) {
        html_print(html, "<small>not probed</small>");
        return;
    }
    const struct figures *figures = cell->figures;
    if (column->advice || leader->outcome != TRAIT_MEASURED) {
        html_outcome(html, column, leader);
    } else if (!figures) {
        html_print(html, "<span class=\"mark doubt\">noisy</span>");
    } else {
        html_figure(html, figures->median, column->unit);
        const char *low = words_number(figures->low, &html->arena);
        const char *high = words_number(figures->high, &html->arena);
        if (strcmp(low, high) != 0)
            html_print(html, "<small>%s to %s</small>", low, high);
    }
    if (leader->count < tally->total)
        html_print(html, "<small>%zu of %zu</small>", leader->count, tally->total);
}

static bool holds_any(const struct fleet *fleet, const struct column *column)
{
    for (size_t i = 0; i < fleet->release_count; i++) {
        const struct tally *tally = &fleet->releases[i]->latest;
        if (tally->total && tally->cells[column->index].shares)
            return true;
    }
    return false;
}

bool html_matrix(struct html *html, const struct fleet *fleet, column_filter *wanted,
                 const void *context)
{
    bool *shown = arena_alloc(&html->arena, fleet->column_count, sizeof *shown), any = false;
    for (size_t i = 0; i < fleet->column_count; i++) {
        const struct column *column = &fleet->columns[i];
        shown[i] = holds_any(fleet, column) && wanted(fleet, column, context);
        any |= shown[i];
    }
    if (!any)
        return false;
    size_t row_count = 0;
    for (size_t row = 0; row < fleet->release_count; row++)
        row_count += fleet->releases[row]->latest.total > 0;
    begin_table(html, arena_format(&html->arena, "Adapter and driver (%zu)", row_count), fleet,
                shown);
    for (size_t row = 0; row < fleet->release_count; row++) {
        const struct fleet_release *release = fleet->releases[row];
        if (!release->latest.total)
            continue;
        html_print(html,
                   "<tr><th scope=\"row\"><a class=\"count\" href=\"#release-%zu\">%zu ×</a> ", row,
                   release->latest.total);
        html_release(html, release);
        for (size_t i = 0; i < fleet->column_count; i++)
            if (shown[i])
                write_cell(html, &release->latest, &fleet->columns[i]);
        html_print(html, "\n");
    }
    html_print(html, "</table></div>\n");
    return true;
}

/* How a cell differs from that of the nearest earlier version that has a result; null if not. */
static const char *change_of(struct fleet_release *const *releases, size_t row,
                             const struct column *column, struct arena *arena)
{
    const struct cell *now = &releases[row]->ever.cells[column->index], *before = NULL;
    while (now->shares && row-- && !before)
        if (releases[row]->ever.cells[column->index].shares)
            before = &releases[row]->ever.cells[column->index];
    if (!before)
        return NULL;
    if (cell_leader(before, column)->outcome != cell_leader(now, column)->outcome)
        return "changed";
    if (!before->figures || !now->figures ||
        !figures_differ(before->figures, column, now->figures->median))
        return NULL;
    const double rise = now->figures->median - before->figures->median;
    const double percent = fabs(100 * rise / before->figures->median);
    const enum better better = column->declared ? column->declared->better : BETTER_NEITHER;
    const char *judgement = better != BETTER_HIGHER && better != BETTER_LOWER ? ""
                            : (rise > 0) == (better == BETTER_HIGHER)         ? ", better"
                                                                              : ", worse";
    return isfinite(percent) ? arena_format(arena, "%s %s%%%s", rise > 0 ? "up" : "down",
                                            words_number(percent, arena), judgement)
                             : "changed";
}

void html_history(struct html *html, const struct fleet *fleet, size_t first)
{
    struct fleet_release *const *releases = fleet->releases + first;
    const size_t count = fleet_device_length(fleet, first);
    bool *shown = arena_alloc(&html->arena, fleet->column_count, sizeof *shown), any = false;
    for (size_t i = 0; i < fleet->column_count; i++) {
        for (size_t row = 1; row < count && !shown[i]; row++)
            shown[i] = change_of(releases, row, &fleet->columns[i], &html->arena) != NULL;
        any |= shown[i];
    }
    for (size_t i = 0; !any && i < fleet->column_count; i++)
        shown[i] = fleet->columns[i].advice != NULL;
    if (!any && count > 1)
        html_print(html, "<p class=\"dim\">Nothing changed between these versions.</p>\n");
    begin_table(html, "Driver version", fleet, shown);
    for (size_t row = 0; row < count; row++) {
        const struct fleet_release *release = releases[row];
        html_print(html, "<tr><th scope=\"row\">");
        write_version(html, release);
        html_print(html, "<small>%zu run%s, last on %s</small>", release->ever.total,
                   release->ever.total == 1 ? "" : "s",
                   arena_format(&html->arena, "%.10s", release->last_seen));
        for (size_t i = 0; i < fleet->column_count; i++) {
            if (!shown[i])
                continue;
            write_cell(html, &release->ever, &fleet->columns[i]);
            const char *change = change_of(releases, row, &fleet->columns[i], &html->arena);
            if (change)
                html_print(html, "<em>%s</em>", change);
        }
        html_print(html, "\n");
    }
    html_print(html, "</table></div>\n");
}
