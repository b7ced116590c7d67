#include "html/fleet_page.h"

#include "html/matrix.h"
#include "html/pieces.h"
#include "output/words.h"
#include "text/text.h"

/* A browser does not lay out what is folded, so later cards and long tables start that way. */
enum { MOST_UNFOLDED = 3, MOST_UNFOLDED_ROWS = 100, MOST_LISTED_MACHINES = 1000 };

static void write_count(struct html *html, const char *what, size_t count)
{
    html_print(html, "<div class=\"card\"><dt>%s<dd>%s</div>", what,
               words_number((double)count, &html->arena));
}

static void write_overview(struct html *html, const struct fleet *fleet)
{
    html_print(html, "<h1>Fleet</h1>\n<nav aria-label=\"Sections\"><a href=\"#advice\">Advice</a>"
                     "<a href=\"#disagreements\">Disagreements</a><a href=\"#traits\">Traits</a>"
                     "<a href=\"#history\">History</a><a href=\"#machines\">Machines</a></nav>\n"
                     "<dl class=\"tiles\">");
    write_count(html, "Machines", fleet->machine_count);
    write_count(html, "Adapters", fleet->adapter_count);
    write_count(html, "Kinds of device", fleet->device_count);
    write_count(html, "Runs", fleet->run_count);
    html_print(html, "</dl>\n");
    if (fleet->unlabelled_count)
        html_print(html,
                   "<p class=\"notice\">Imported runs with no label: %zu. Each counts as a machine "
                   "of its own; name machines with <code>probe --label</code>.</p>\n",
                   fleet->unlabelled_count);
    if (fleet->left_out_count)
        html_print(html,
                   "<p class=\"notice\">This page holds the %u device and driver pairs that were "
                   "seen last. Results left out: %zu. The CSV export has them all.</p>\n",
                   (unsigned)FLEET_MOST_RELEASES, fleet->left_out_count);
    if (fleet->traits_left_out)
        html_print(html, "<p class=\"notice\">Some traits that this version of gputraits does not "
                         "know are left out. The CSV export has them all.</p>\n");
}

static bool is_advice(const struct fleet *fleet, const struct column *column, const void *context)
{
    (void)fleet, (void)context;
    return column->advice;
}

static bool is_main_figure(const struct fleet *fleet, const struct column *column,
                           const void *context)
{
    (void)fleet, (void)context;
    return column->declared && column->declared->headline &&
           column->declared->better != BETTER_HOLDS;
}

static bool went_wrong(const struct fleet *fleet, const struct column *column, const void *context)
{
    (void)context;
    for (size_t i = 0; !column->advice && i < fleet->release_count; i++) {
        const struct tally *tally = &fleet->releases[i]->latest;
        const struct share *leader =
            tally->total ? cell_leader(&tally->cells[column->index], column) : NULL;
        if (leader && (leader->outcome == TRAIT_VIOLATED || leader->outcome == TRAIT_ERROR))
            return true;
    }
    return false;
}

static bool is_of_family(const struct fleet *fleet, const struct column *column, const void *family)
{
    (void)fleet;
    return !column->advice && catalogue_family_of(column->name) == family;
}

static void write_matrix(struct html *html, const struct fleet *fleet, column_filter *wanted,
                         const void *context)
{
    if (!html_matrix(html, fleet, wanted, context))
        html_print(html, "<p class=\"dim\">None.</p>\n");
}

static void write_minority(struct html *html, const struct column *column,
                           const struct share *share, size_t total)
{
    html_print(html, " ");
    html_outcome(html, column, share);
    html_print(html, " on %zu of %zu: %s", share->count, total,
               text_list(share->machines, MINIMUM(share->count, SHARE_MOST_NAMES), &html->arena));
    if (share->count > SHARE_MOST_NAMES)
        html_print(html, " and %zu more", share->count - SHARE_MOST_NAMES);
    html_print(html, ".");
}

static void write_outliers(struct html *html, const struct figures *figures,
                           const struct extreme *end, const struct column *column)
{
    if (!end->outliers)
        return;
    html_print(html, " is %s ", end == &figures->lowest ? "below" : "above");
    html_figure(html, figures->usual, column->unit);
    html_print(html, " on %zu of %zu:", end->outliers, figures->count);
    for (size_t i = 0; i < MINIMUM(end->outliers, end->named_count); i++)
        html_print(html, "%s <b>%s</b> (%s)", i ? "," : "", end->named[i].machine,
                   words_number(end->named[i].value, &html->arena));
    if (end->outliers > end->named_count)
        html_print(html, " and %zu more", end->outliers - end->named_count);
    html_print(html, ".");
}

static void write_disagreement(struct html *html, const struct tally *tally,
                               const struct column *column)
{
    const struct cell *cell = &tally->cells[column->index];
    const struct share *norm = cell_norm(cell, column);
    html_print(html, "<li><code>%s</code>", column->name);
    for (const struct share *share = cell->shares; share; share = share->next)
        if (share != norm && !share_is_gap(share, column))
            write_minority(html, column, share, tally->total);
    if (cell->figures) {
        write_outliers(html, cell->figures, &cell->figures->lowest, column);
        write_outliers(html, cell->figures, &cell->figures->highest, column);
    }
    html_print(html, "\n");
}

/* Machines that lack results which their twins have. One skipped probe leaves many such gaps. */
struct gaps {
    size_t trait_count;
    struct name_list machines;
    bool has_others;
};

static struct gaps find_gaps(const struct fleet *fleet, const struct tally *tally,
                             struct arena *arena)
{
    struct gaps gaps = {0};
    for (size_t i = 0; tally->total && i < fleet->column_count; i++) {
        const struct column *column = &fleet->columns[i];
        if (column->advice || !cell_norm(&tally->cells[i], column))
            continue;
        bool found = false;
        for (const struct share *share = tally->cells[i].shares; share; share = share->next) {
            if (!share_is_gap(share, column))
                continue;
            found = true;
            gaps.has_others |= share->count > SHARE_MOST_NAMES;
            for (size_t m = 0; m < MINIMUM(share->count, SHARE_MOST_NAMES); m++)
                name_list_add(&gaps.machines, share->machines[m], arena);
        }
        gaps.trait_count += found;
    }
    return gaps;
}

static void write_gaps(struct html *html, const struct gaps *gaps)
{
    const size_t named = MINIMUM(gaps->machines.count, SHARE_MOST_NAMES);
    html_print(html, "<p class=\"dim\">%zu %s skipped or inconclusive on %s%s.</p>",
               gaps->trait_count, gaps->trait_count == 1 ? "trait was" : "traits were",
               text_list(gaps->machines.names, named, &html->arena),
               gaps->has_others || named < gaps->machines.count ? " and others" : "");
}

static void begin_fold(struct html *html, bool open)
{
    html_print(html, open ? "<details class=\"card\" open><summary>"
                          : "<details class=\"card\"><summary>");
}

static void write_disagreements(struct html *html, const struct fleet *fleet)
{
    size_t shown = 0, unfolded = 0;
    html_print(html, "<h2 id=\"disagreements\">Where identical adapters disagree</h2>\n"
                     "<div class=\"stack\">\n");
    for (size_t row = 0; row < fleet->release_count; row++) {
        const struct fleet_release *release = fleet->releases[row];
        const struct tally *tally = &release->latest;
        size_t splits = 0;
        for (size_t i = 0; tally->total && i < fleet->column_count; i++)
            splits += cell_is_split(&tally->cells[i], &fleet->columns[i]);
        const struct gaps gaps = find_gaps(fleet, tally, &html->arena);
        if (!splits && !gaps.trait_count)
            continue;
        begin_fold(html, splits && unfolded++ < MOST_UNFOLDED);
        shown++;
        html_release(html, release);
        if (splits)
            html_print(html, " <span class=\"mark doubt\">%zu to look at</span>", splits);
        else
            html_print(html, " <span class=\"mark\">some results are missing</span>");
        html_print(html, "</summary><ul>\n");
        for (size_t i = 0; i < fleet->column_count; i++)
            if (cell_is_split(&tally->cells[i], &fleet->columns[i]))
                write_disagreement(html, tally, &fleet->columns[i]);
        html_print(html, "</ul>");
        if (gaps.trait_count)
            write_gaps(html, &gaps);
        html_print(html, "</details>\n");
    }
    html_print(html, shown ? "</div>\n" : "<p class=\"dim\">Nowhere.</p></div>\n");
}

static void write_traits(struct html *html, const struct fleet *fleet)
{
    html_print(html, "<h2 id=\"traits\">Traits</h2>\n<p class=\"dim\">A figure is the median, over "
                     "its range. A bar beside a cell marks a disagreement.</p>\n"
                     "<div class=\"stack\">\n");
    begin_fold(html, fleet->release_count <= MOST_UNFOLDED_ROWS);
    html_print(html, "<b>Violations and errors</b></summary>");
    write_matrix(html, fleet, went_wrong, NULL);
    html_print(html, "</details>\n");
    begin_fold(html, fleet->release_count <= MOST_UNFOLDED_ROWS);
    html_print(html, "<b>Main figures</b></summary>");
    write_matrix(html, fleet, is_main_figure, NULL);
    html_print(html, "</details>\n");
    const bool has_others = !fleet->columns[fleet->column_count - 1].declared;
    for (size_t i = 0; i < catalogue_count() + has_others; i++) {
        html_print(html, "<details class=\"card\"><summary>");
        html_family(html, catalogue_at(i));
        html_print(html, "</summary>");
        write_matrix(html, fleet, is_of_family, catalogue_at(i));
        html_print(html, "</details>\n");
    }
    html_print(html, "</div>\n");
}

static void write_histories(struct html *html, const struct fleet *fleet)
{
    size_t shown = 0;
    html_print(html, "<h2 id=\"history\">History by driver version</h2>\n<p class=\"dim\">What "
                     "changed between versions, over every run.</p>\n<div class=\"stack\">\n");
    for (size_t first = 0, count; first < fleet->release_count; first += count) {
        count = fleet_device_length(fleet, first);
        if (count < 2)
            continue;
        begin_fold(html, shown++ < MOST_UNFOLDED);
        html_release(html, fleet->releases[first + count - 1]);
        html_print(html, " <small>and %zu earlier</small></summary>", count - 1);
        html_history(html, fleet, first);
        html_print(html, "</details>\n");
    }
    html_print(html, shown ? "</div>\n"
                           : "<p class=\"dim\">No device has had two versions yet.</p></div>\n");
}

static void write_machines(struct html *html, const struct fleet *fleet)
{
    html_print(html, "<h2 id=\"machines\">Machines</h2>\n<div class=\"stack\">\n");
    for (size_t row = 0; row < fleet->release_count; row++) {
        const struct fleet_release *release = fleet->releases[row];
        const size_t total = release->latest.total;
        if (!total)
            continue;
        html_print(html, "<details class=\"card\"><summary>%zu × ", total);
        html_release(html, release);
        /* A link to something inside a fold opens it. */
        html_print(html, "</summary><ul class=\"names\" id=\"release-%zu\">", row);
        for (size_t i = 0; i < MINIMUM(total, MOST_LISTED_MACHINES); i++)
            html_print(html, "<li>%s", release->machines[i]);
        if (total > MOST_LISTED_MACHINES)
            html_print(html, "<li>and %zu more", total - MOST_LISTED_MACHINES);
        html_print(html, "</ul></details>\n");
    }
    html_print(html, "</div>\n");
}

void html_fleet_page(struct html *html, const struct fleet *fleet)
{
    html_begin_page(html, "Fleet", HTML_SELF_CONTAINED);
    if (fleet->release_count) {
        write_overview(html, fleet);
        html_print(html, "<h2 id=\"advice\">Advice</h2>\n<p class=\"dim\">From each adapter's "
                         "latest run. A row says yes only if all of its adapters do; otherwise, "
                         "take the portable path.</p>\n<div class=\"card\">");
        write_matrix(html, fleet, is_advice, NULL);
        html_advice_key(html);
        html_print(html, "</div>\n");
        write_disagreements(html, fleet);
        write_traits(html, fleet);
        write_histories(html, fleet);
        write_machines(html, fleet);
    } else {
        html_print(html, "<h1>Fleet</h1>\n<p>No adapter has been probed yet; <code>gputraits "
                         "probe</code> or <code>gputraits import</code> adds some.</p>\n");
    }
    html_end_page(html);
}
