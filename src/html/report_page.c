#include "html/report_page.h"

#include "html/pieces.h"
#include "html/sweeps.h"
#include "output/words.h"
#include "report/names.h"
#include "text/text.h"

static void write_run(struct html *html, const struct report *report)
{
    html_print(html, "<p><small>Run %s, %s, level %s, seed %u", report->id, report->started_at,
               level_names[report->level], report->seed);
    if (report->label)
        html_print(html, ", on %s", report->label);
    html_print(html, "</small></p>\n");
    if (!report->complete)
        html_print(html, "<p class=\"notice\">This run is incomplete: it was interrupted, or is "
                         "still going.</p>\n");
}

static void write_adapter(struct html *html, const struct report *report, size_t index)
{
    const struct report_adapter *adapter = &report->adapters[index];
    const struct name_list *altered_by = &adapter->altered_by;
    html_print(html, "<article id=\"adapter-%zu\">\n<h1>%s</h1>\n<p class=\"dim\">%s</p>\n", index,
               adapter->adapter.identity.name,
               words_identity(&adapter->adapter.identity, &html->arena));
    write_run(html, report);
    if (altered_by->count)
        html_print(
            html,
            "<p class=\"notice\">Altered by %s; an unaltered run may give other results.</p>\n",
            text_list(altered_by->names, altered_by->count, &html->arena));
    html_print(html, "<h2>Advice</h2>\n");
    html_advice(html, adapter, report);
    html_print(html, "<h2>Main figures</h2>\n");
    html_headlines(html, adapter);
    html_print(html, "<h2>Sweeps</h2>\n");
    html_sweeps(html, adapter);
    html_print(html, "<h2>Progress models</h2>\n");
    html_progress_models(html, adapter, report);
    html_print(html, "<h2>Other findings</h2>\n");
    html_findings(html, adapter, report);
    html_print(html, "<h2>All traits</h2>\n");
    html_trait_tables(html, adapter);
    html_print(html, "<h2>What the driver advertises</h2>\n");
    html_description(html, &adapter->adapter);
    html_print(html, "</article>\n");
}

void html_report_page(struct html *html, const struct report *report)
{
    html_begin_page(html,
                    report->adapter_count == 1
                        ? report->adapters->adapter.identity.name
                        : arena_format(&html->arena, "%zu adapters", report->adapter_count),
                    HTML_SELF_CONTAINED);
    if (report->adapter_count > 1) {
        html_print(html, "<nav aria-label=\"Adapters\">");
        for (size_t i = 0; i < report->adapter_count; i++)
            html_print(html, "<a href=\"#adapter-%zu\">%s</a>", i,
                       report->adapters[i].adapter.identity.name);
        html_print(html, "</nav>\n");
    }
    for (size_t i = 0; i < report->adapter_count; i++)
        write_adapter(html, report, i);
    if (!report->adapter_count) {
        html_print(html, "<h1>No adapter was probed</h1>\n");
        write_run(html, report);
    }
    html_end_page(html);
}
