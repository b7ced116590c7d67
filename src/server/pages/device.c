#include "html/chart.h"
#include "output/words.h"
#include "report/browser.h"
#include "server/pages/answers.h"
#include "server/pages/releases.h"

#include <math.h>

enum { PAGE_SIZE = 25, MOST_COLUMNS = 6, DATE_LENGTH = 10 };

static void write_version(struct page *page, const struct excerpt_device *device,
                          const struct excerpt_release *release,
                          const struct excerpt_release *chosen)
{
    struct html *html = &page->html;
    const struct pooled pooled = excerpt_identify(release, &html->arena);
    html_print(html,
               "<tr><th scope=\"row\"><a href=\"device?%s\">%s</a><small>%zu report%s from %s, the "
               "last on %s</small>",
               release_parameters(page, "id", device->id, "version", release),
               release_version(release, &html->arena), release->count,
               release->count == 1 ? "" : "s", words_submitters(pooled.submitters, &html->arena),
               arena_prefix(&html->arena, pooled.last_run_at, DATE_LENGTH));
    if (release != chosen)
        html_print(html, "<small><a href=\"compare?%s&amp;%s\">Compare with %s</a></small>",
                   release_parameters(page, "a", device->id, "a_version", chosen),
                   release_parameters(page, "b", device->id, "b_version", release),
                   release_version(chosen, &html->arena));
    answers_write_row(page, &pooled);
}

static void write_history(struct page *page, const struct excerpt_device *device,
                          const struct excerpt_release *chosen)
{
    struct html *html = &page->html;
    const struct paging paging = page_paging(page->exchange, PAGE_SIZE);
    html_print(html, "<section id=\"history\"><h2>History by driver version</h2>\n");
    answers_begin_table(html, "Driver");
    for (size_t i = paging.first; i < MINIMUM(device->release_count, paging.first + paging.size);
         i++)
        write_version(page, device, &device->releases[i], chosen);
    answers_end_table(html);
    page_write_pager(page, paging, device->release_count, "versions",
                     arena_format(&html->arena, "device?%s",
                                  release_parameters(page, "id", device->id, "version", chosen)),
                     "history");
    html_print(html, "</section>\n");
}

static void write_charts(struct html *html, const struct pooled_column *columns, size_t count)
{
    size_t shown = 0;
    const struct trait_declaration *declared;
    for (size_t place = 0; (declared = pool_trait_at(place)); place++) {
        const char *steps[MOST_COLUMNS];
        double values[MOST_COLUMNS];
        size_t known = 0;
        for (size_t i = 0; declared->headline && declared->varies && i < count; i++) {
            const struct pooled_figure *figure =
                pooled_find_figure(&columns[i].pooled, declared->name);
            steps[i] = columns[i].title;
            values[i] = figure ? figure->median : NAN;
            known += figure != NULL;
        }
        if (known < 2)
            continue;
        if (!shown++)
            html_print(html, "<h2>Speed by driver version</h2>\n<div class=\"cards\">\n");
        html_chart(html,
                   &(struct chart){.kind = CHART_BARS,
                                   .title = declared->title ? declared->title : declared->name,
                                   .step_axis = "driver",
                                   .unit = declared->unit,
                                   .steps = steps,
                                   .step_count = count,
                                   .sets = {{.values = values}},
                                   .set_count = 1});
    }
    if (shown)
        html_print(html, "</div>\n");
}

void page_device(struct exchange *exchange)
{
    struct excerpt excerpt;
    const struct excerpt_release *chosen = release_find(exchange, "id", "version", &excerpt);
    if (!chosen)
        return;
    const struct excerpt_device *device = excerpt.devices;
    struct arena *arena = &excerpt.arena;
    /* The chosen version, and those before it. */
    struct pooled_column columns[MOST_COLUMNS];
    const struct excerpt_release *release = chosen;
    size_t count = 0;
    do
        columns[count] = (struct pooled_column){.title = release_version(release, arena),
                                                .pooled = excerpt_pool(release, NULL, arena)};
    while (++count < MOST_COLUMNS && ++release < device->releases + device->release_count);
    const struct identity *identity = &columns->pooled.identity;
    const bool has_versions = !identity_is_from_browser(identity) || device->release_count > 1;
    if (!has_versions)
        columns->title = "In browsers";

    struct page page;
    page_begin(&page, exchange, identity->name);
    html_print(&page.html,
               "<h1>%s</h1>\n<p class=\"dim\">%s</p>\n<p><a href=\"./?%s\">Compare with another "
               "device</a></p>\n<h2>Advice%s</h2>\n",
               identity->name, words_identity(identity, arena),
               release_parameters(&page, "with", device->id, "version", chosen),
               chosen->version.text ? arena_format(arena, " for driver %s", columns->title) : "");
    answers_write_cards(&page, &columns->pooled);
    if (has_versions)
        write_history(&page, device, chosen);
    write_charts(&page.html, columns, count);
    write_trait_sections(&page.html, columns, count);
    page_send(&page, 200);
    excerpt_finish(&excerpt);
}
