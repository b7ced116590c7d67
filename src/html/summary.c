/* What a reader wants first: the advice and the main figures. */
#include "html/pieces.h"

#include "output/words.h"
#include "probes/catalogue.h"

void html_advice_card(struct html *html, const struct advice *advice, enum answer answer,
                      const char *why)
{
    html_print(html, "<section class=\"card advice\"><header><h3>%s</h3>", advice->question);
    html_answer(html, answer);
    html_print(html, "</header><p>%s%s.<p><small><code>%s</code> covers %s.</small></section>\n",
               answer == ANSWER_YES ? "" : "Take the portable path: ", why, advice->name,
               advice->covers);
}

static const char *explain(const struct verdict *verdict, const struct report_adapter *adapter,
                           struct arena *arena)
{
    if (verdict->answer != ANSWER_YES)
        return words_shortfall(verdict, adapter, arena);
    return verdict->because_count == 1
               ? "The test behind it passed"
               : arena_format(arena, "All %zu tests behind it passed", verdict->because_count);
}

void html_advice(struct html *html, const struct report_adapter *adapter)
{
    html_print(html, "<div class=\"cards\">\n");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        const struct verdict verdict = advice_derive(advice, adapter);
        html_advice_card(html, advice, verdict.answer, explain(&verdict, adapter, &html->arena));
    }
    html_print(html, "</div>\n");
}

void html_headlines(struct html *html, const struct report_adapter *adapter)
{
    size_t shown = 0;
    html_print(html, "<dl class=\"tiles\">\n");
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        const struct trait_declaration *declared = catalogue_trait(trait->name);
        if (trait->status != TRAIT_MEASURED || !declared || !declared->headline)
            continue;
        shown++;
        html_print(html, "<div class=\"card\" title=\"%s\"><dt>%s<dd>", declared->meaning,
                   declared->title ? declared->title : trait->name);
        html_figure(html, trait->value, trait->unit);
        if (trait->noisy)
            html_print(html, " <span class=\"mark doubt\">noisy</span>");
        html_print(html, "</div>\n");
    }
    html_print(html, "</dl>\n");
    if (!shown)
        html_print(html, "<p class=\"dim\">This run measured none.</p>\n");
}
