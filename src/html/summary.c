/* What a reader wants first: the advice and the main figures. */
#include "html/pieces.h"

#include "output/words.h"
#include "probes/catalogue.h"

static const char *explain(const struct verdict *verdict, const struct report_adapter *adapter,
                           struct arena *arena)
{
    if (verdict->answer != ANSWER_YES)
        return words_shortfall(verdict, adapter, arena);
    return verdict->because_count == 1
               ? "The test behind it passed"
               : arena_format(arena, "All %zu tests behind it passed", verdict->because_count);
}

static void write_finding_links(struct html *html, const struct verdict *verdict,
                                const struct report_adapter *adapter, const struct report *run)
{
    size_t shown = 0;
    for (size_t i = 0; i < verdict->because_count; i++) {
        const struct trait *trait =
            trait_find(adapter->traits, adapter->trait_count, verdict->because[i]);
        const char *id = trait ? html_finding_id(trait, adapter, run, &html->arena) : NULL;
        if (id)
            html_print(html, "%s<a href=\"#%s\">%s</a>", shown++ ? ", " : " See ", id, trait->name);
    }
    if (shown)
        html_print(html, ".");
}

void html_advice(struct html *html, const struct report_adapter *adapter, const struct report *run)
{
    html_print(html, "<div class=\"cards\">\n");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        const struct verdict verdict = advice_derive(advice, adapter);
        html_print(html, "<section class=\"card advice\"><header><h3>%s</h3>", advice->question);
        html_answer(html, verdict.answer);
        html_print(html, "</header><p>%s%s.",
                   verdict.answer == ANSWER_YES ? "" : "Take the portable path: ",
                   explain(&verdict, adapter, &html->arena));
        write_finding_links(html, &verdict, adapter, run);
        html_print(html, "<p><small><code>%s</code> covers %s.</small></section>\n", advice->name,
                   advice->covers);
    }
    html_print(html, "</div>\n");
}

/* Two traits make this one figure. */
static bool write_best_local_size(struct html *html, const struct report_adapter *adapter)
{
    const struct trait *x =
        trait_find(adapter->traits, adapter->trait_count, "tiling.best_local_size_x");
    const struct trait *y =
        trait_find(adapter->traits, adapter->trait_count, "tiling.best_local_size_y");
    if (!x || !y || x->status != TRAIT_MEASURED || y->status != TRAIT_MEASURED)
        return false;
    html_print(html, "<div class=\"card\"><dt>Best local size for tiling<dd>%s × %s</div>\n",
               words_number(x->value, &html->arena), words_number(y->value, &html->arena));
    return true;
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
    shown += write_best_local_size(html, adapter);
    html_print(html, "</dl>\n");
    if (!shown)
        html_print(html, "<p class=\"dim\">This run measured none.</p>\n");
}
