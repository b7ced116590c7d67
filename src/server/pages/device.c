#include "server/pages/parts.h"

#include "html/chart.h"
#include "output/words.h"
#include "text/text.h"

#include <math.h>

enum { MOST_VERSIONS = 50, MOST_COLUMNS = 6, DATE_LENGTH = 10 };

static const char *explain(const struct reply *reply, struct arena *arena)
{
    const struct decision *decision = &reply->decision;
    const char *traits = text_list(reply->because, reply->because_count, arena);
    if (reply->is_disputed)
        return arena_format(arena, "one untrusted submitter disputes %s", traits);
    if (reply->is_hint)
        return "it passed for three or more submitters, but none is trusted, so this is a hint";
    if (decision->basis)
        return arena_format(arena, "no trusted run has settled it, but it is %s. %s",
                            grade_outlook(decision->grade), reply_outlook_reason(reply, arena));
    if (reply_answer(reply) == ANSWER_UNKNOWN)
        return "no trusted run has settled it";
    if (!decision->release)
        return arena_format(arena, "the built-in advisory %s applies", decision->rule->id);
    const char *version = decision->release->version.text;
    const char *where =
        arena_format(arena, "%s%s%s", version ? " on driver " : "", version ? version : "",
                     decision->source == SOURCE_BUILTIN ? ", in a built-in run" : "");
    return reply_answer(reply) == ANSWER_YES ? arena_format(arena, "Its tests passed%s", where)
                                             : arena_format(arena, "%s failed%s", traits, where);
}

static void write_advice(struct page *page, const struct identity *identity)
{
    struct html *html = &page->html;
    struct consultation consultation;
    page_consult(page, identity, &consultation);
    html_print(html, "<div class=\"cards\">\n");
    for (size_t i = 0; i < consultation.reply_count; i++) {
        const struct reply *reply = &consultation.replies[i];
        html_advice_card(html, reply->question->advice, reply_answer(reply),
                         explain(reply, &html->arena));
    }
    html_print(html, "</div>\n");
    consultation_finish(&consultation);
}

static void write_history(struct page *page, const struct excerpt_device *device)
{
    struct html *html = &page->html;
    html_print(html, "<h2>History by driver version</h2>\n<div class=\"card\" id=\"history\"><div "
                     "class=\"scroll\" tabindex=\"0\"><table class=\"matrix\"><thead><tr>"
                     "<th scope=\"col\">Driver");
    write_advice_headings(html);
    html_print(html, "<th scope=\"col\">submitters<tbody>\n");
    for (size_t i = 0; i < MINIMUM(device->release_count, MOST_VERSIONS); i++) {
        const struct pooled pooled = excerpt_identify(&device->releases[i], &html->arena);
        const char *version = page_version(&device->releases[i], &html->arena);
        html_print(html,
                   "<tr><th scope=\"row\"><a href=\"device?id=%s&amp;version=%s\">%s</a>"
                   "<small>last run %s</small>",
                   device->id, version, version,
                   arena_prefix(&html->arena, pooled.last_run_at, DATE_LENGTH));
        write_advice_cells(page, &pooled.identity);
        html_print(html, "<td>%s<small>%zu report%s</small>\n",
                   words_voices(pooled.submitters, &html->arena), device->releases[i].count,
                   device->releases[i].count == 1 ? "" : "s");
    }
    html_print(html, "</table></div>");
    if (device->release_count > MOST_VERSIONS)
        html_print(html, "<p class=\"dim\">The snapshot has %zu earlier versions too.</p>",
                   device->release_count - MOST_VERSIONS);
    html_print(html, "</div>\n");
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
        html_chart(html, &(struct chart){.kind = CHART_BARS,
                                         .title = declared->name,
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
    const struct excerpt_release *release = page_find_release(exchange, "id", "version", &excerpt);
    if (!release)
        return;
    const struct excerpt_device *device = excerpt.devices;
    struct arena *arena = &excerpt.arena;
    /* The chosen version, and those before it. */
    struct pooled_column columns[MOST_COLUMNS];
    size_t count = 0;
    do
        columns[count] = (struct pooled_column){.title = page_version(release, arena),
                                                .pooled = excerpt_pool(release, NULL, arena)};
    while (++count < MOST_COLUMNS && ++release < device->releases + device->release_count);
    const struct identity *identity = &columns->pooled.identity;

    struct page page;
    page_begin(&page, exchange, identity->name);
    html_print(
        &page.html,
        "<h1>%s</h1>\n<p class=\"dim\">%s</p>\n<p><a href=\"./?with=%s\">Compare with another "
        "device</a></p>\n<h2>Advice for driver %s</h2>\n",
        identity->name, words_identity(identity, arena), device->id, columns->title);
    write_advice(&page, identity);
    write_history(&page, device);
    write_charts(&page.html, columns, count);
    write_trait_sections(&page.html, columns, count);
    page_send(&page, 200);
    excerpt_finish(&excerpt);
}
