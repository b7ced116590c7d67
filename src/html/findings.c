/* Verdicts with their evidence. */
#include "html/pieces.h"

#include "output/words.h"
#include "probes/catalogue.h"
#include "report/names.h"

#include <string.h>

static const struct model {
    const char *trait, *title;
} models[] = {
    {"progress.obe", "OBE"},   {"progress.hsa", "HSA"},   {"progress.hsa_obe", "HSA + OBE"},
    {"progress.lobe", "LOBE"}, {"progress.fair", "Fair"},
};

static bool is_model(const struct trait *trait)
{
    for (size_t i = 0; i < ARRAY_LENGTH(models); i++)
        if (strcmp(models[i].trait, trait->name) == 0)
            return true;
    return false;
}

static bool went_wrong(const struct trait *trait)
{
    return trait->status == TRAIT_VIOLATED || trait->status == TRAIT_INCONCLUSIVE ||
           trait->status == TRAIT_ERROR;
}

const char *html_finding_id(const struct trait *trait, const struct report_adapter *adapter,
                            const struct report *run, struct arena *arena)
{
    return went_wrong(trait) ? arena_format(arena, "finding-%zu-%s",
                                            (size_t)(adapter - run->adapters), trait->name)
                             : NULL;
}

/* `alike` counts the following traits that share this one's status and reason. */
static void write_finding(struct html *html, const struct trait *trait, size_t alike,
                          const struct report_adapter *adapter, const struct report *run)
{
    const struct trait_declaration *declared = catalogue_trait(trait->name);
    html_print(html, "<section class=\"card\">");
    for (size_t i = 0; i <= alike; i++)
        html_print(html, "<span id=\"%s\"></span>",
                   html_finding_id(trait + i, adapter, run, &html->arena));
    html_print(html, "<header><h3><code>%s</code>", trait->name);
    if (alike)
        html_print(html, " and the next %zu", alike);
    html_print(html, "</h3>");
    html_status(html, trait->status);
    html_print(html, "</header>");
    if (declared && !alike)
        html_print(html, "<p><small>Tested: %s</small>", declared->meaning);
    if (trait->failure != FAILURE_NONE)
        html_print(html, "<p>Failure: %s", failure_names[trait->failure]);
    if (trait->reason)
        html_print(html, "<p>Found: %s", trait->reason);
    if (trait->witness) {
        html_print(html, "<pre>");
        html_lines(html, trait->witness);
        html_print(html, "</pre>");
    }
    if (trait->status == TRAIT_VIOLATED)
        html_print(html, "<p><small>Repeat: <code>%s</code></small>",
                   words_repeat(run, &adapter->adapter.identity,
                                arena_prefix(&html->arena, trait->name, strcspn(trait->name, ".")),
                                &html->arena));
    html_print(html, "</section>\n");
}

/* One crash gives many traits the same status and reason, which are shown only once. */
static bool same_story(const struct trait *a, const struct trait *b)
{
    return a->status == b->status && a->status != TRAIT_VIOLATED && !a->witness && !b->witness &&
           a->failure == b->failure && a->reason && b->reason && strcmp(a->reason, b->reason) == 0;
}

static size_t write_findings(struct html *html, const struct report_adapter *adapter,
                             const struct report *run, bool of_models)
{
    size_t shown = 0;
    html_print(html, "<div class=\"cards findings\">\n");
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        if (!went_wrong(trait) || (trait->status == TRAIT_VIOLATED && is_model(trait)) != of_models)
            continue;
        size_t alike = 0;
        for (; i + 1 < adapter->trait_count && same_story(trait, &adapter->traits[i + 1]); i++)
            alike++;
        write_finding(html, trait, alike, adapter, run);
        shown++;
    }
    html_print(html, "</div>\n");
    return shown;
}

void html_progress_models(struct html *html, const struct report_adapter *adapter,
                          const struct report *run)
{
    html_print(html, "<p class=\"dim\">What a spinning workgroup can count on. From the third on, "
                     "each model includes those before it.</p>\n<ol class=\"ladder\">\n");
    for (size_t i = 0; i < ARRAY_LENGTH(models); i++) {
        const struct trait *trait =
            trait_find(adapter->traits, adapter->trait_count, models[i].trait);
        html_print(html, "<li class=\"card\"><header><h3>%s</h3>", models[i].title);
        if (trait)
            html_status(html, trait->status);
        else
            html_print(html, "<span class=\"mark\">not probed</span>");
        html_print(html, "</header><p><small>%s</small>\n",
                   catalogue_trait(models[i].trait)->meaning);
    }
    html_print(html, "</ol>\n");
    write_findings(html, adapter, run, true);
}

void html_findings(struct html *html, const struct report_adapter *adapter,
                   const struct report *run)
{
    if (!write_findings(html, adapter, run, false))
        html_print(html, "<p class=\"dim\">No other trait of this run is violated, inconclusive "
                         "or an error.</p>\n");
}
