/* Every result in full. */
#include "html/pieces.h"

#include "output/words.h"
#include "probes/catalogue.h"
#include "report/names.h"

static const char *percent(struct html *html, double fraction)
{
    return fraction < 0.001
               ? "under 0.1%"
               : arena_format(&html->arena, "%s%%", words_number(100 * fraction, &html->arena));
}

static void write_series(struct html *html, const struct trait *trait)
{
    const struct series *series = &trait->series;
    const size_t axis_count = series_axis_count(series);
    html_print(html, "<details><summary>Sweep</summary><div class=\"scroll\" tabindex=\"0\">"
                     "<table class=\"series\"><thead><tr>");
    for (size_t axis = 0; axis < axis_count; axis++)
        html_print(html, "<th>%s", series->axes[axis]);
    html_print(html, "<th>%s<th>spread<tbody>\n", trait->unit ? trait->unit : "value");
    for (size_t i = 0; i < series->count; i++) {
        const struct series_point *point = &series->points[i];
        html_print(html, "<tr>");
        for (size_t axis = 0; axis < axis_count; axis++)
            html_print(html, "<td>%s", words_number(point->at[axis], &html->arena));
        html_print(html, "<td>%s<td>%s\n", words_number(point->value, &html->arena),
                   point->spread > 0 ? percent(html, point->spread) : "");
    }
    html_print(html, "</table></div></details>");
}

static void write_trait(struct html *html, const struct trait *trait)
{
    const struct trait_declaration *declared = catalogue_trait(trait->name);
    html_print(html, "<tr><th scope=\"row\"><code>%s</code><small>%s</small><td>", trait->name,
               declared ? declared->meaning : "This version of gputraits does not know it.");
    if (trait->status != TRAIT_MEASURED)
        html_status(html, trait->status);
    if (trait->failure != FAILURE_NONE)
        html_print(html, " %s", failure_names[trait->failure]);
    if (trait->has_value) {
        html_print(html, " <b>");
        html_figure(html, trait->value, trait->unit);
        html_print(html, "</b>");
    }
    if (trait->noisy)
        html_print(html, " <span class=\"mark doubt\">noisy</span>");
    if (trait->spread > 0)
        html_print(html, "<small>spread %s</small>", percent(html, trait->spread));
    if (trait->status == TRAIT_HOLDS && trait->trials)
        html_print(html, " <span class=\"unit\">in %s trial%s</span>",
                   words_number((double)trait->trials, &html->arena),
                   trait->trials == 1 ? "" : "s");
    if (trait->reason)
        html_print(html, "<small>%s</small>", trait->reason);
    if (trait->series.count)
        write_series(html, trait);
    html_print(html, "\n");
}

/* A null family stands for all that the catalogue lacks. */
static void write_family(struct html *html, const struct report_adapter *adapter,
                         const struct family *family)
{
    size_t counts[TRAIT_ERROR + 1] = {0}, total = 0;
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const bool belongs = catalogue_family_of(adapter->traits[i].name) == family;
        counts[adapter->traits[i].status] += belongs;
        total += belongs;
    }
    if (!total)
        return;
    html_print(html, "<details class=\"card\"><summary>");
    html_family(html, family);
    html_print(html, " <small>(");
    const char *separator = "";
    for (size_t status = 0; status < ARRAY_LENGTH(counts); status++) {
        if (!counts[status])
            continue;
        html_print(html, "%s%s %zu", separator, trait_status_names[status], counts[status]);
        separator = ", ";
    }
    html_print(html, ")</small></summary><table class=\"traits\">\n");
    for (size_t i = 0; i < adapter->trait_count; i++)
        if (catalogue_family_of(adapter->traits[i].name) == family)
            write_trait(html, &adapter->traits[i]);
    html_print(html, "</table></details>\n");
}

void html_trait_tables(struct html *html, const struct report_adapter *adapter)
{
    html_print(html, "<div class=\"stack\">\n");
    for (size_t i = 0; i <= catalogue_count(); i++)
        write_family(html, adapter, catalogue_at(i));
    html_print(html, "</div>\n");
    if (!adapter->trait_count)
        html_print(html, "<p class=\"dim\">No traits were recorded.</p>\n");
}

static void write_fact(struct html *html, const char *name, const char *text)
{
    if (text)
        html_print(html, "<tr><th scope=\"row\">%s<td>%s\n", name, text);
}

static const char *count_or_null(struct html *html, uint32_t count)
{
    return count ? words_number(count, &html->arena) : NULL;
}

static const char *bytes_or_null(struct html *html, uint64_t bytes)
{
    return bytes ? words_bytes(bytes, &html->arena) : NULL;
}

static const char *extent_or_null(struct html *html, const uint32_t extent[3])
{
    return extent[0] ? arena_format(&html->arena, "%u × %u × %u", extent[0], extent[1], extent[2])
                     : NULL;
}

void html_description(struct html *html, const struct adapter *adapter)
{
    const struct advertised *advertised = &adapter->advertised;
    html_print(html, "<div class=\"card\"><table class=\"facts\">\n");
    write_fact(html, "Driver", words_driver(&adapter->identity, &html->arena));
    write_fact(html, "Driver's description", adapter->identity.driver_info);
    write_fact(html, "OS version", adapter->identity.os_version);
    write_fact(html, "Runtime", adapter->identity.runtime);
    write_fact(html, "API version", advertised->api_version);
    write_fact(html, "Invocations in a workgroup",
               count_or_null(html, advertised->max_invocations));
    write_fact(html, "Local size", extent_or_null(html, advertised->max_local_size));
    write_fact(html, "Workgroups", extent_or_null(html, advertised->max_workgroups));
    write_fact(html, "Shared memory", bytes_or_null(html, advertised->max_shared_bytes));
    write_fact(html, "Subgroup size", count_or_null(html, advertised->subgroup_size));
    write_fact(html, "Largest buffer", bytes_or_null(html, advertised->max_buffer_bytes));
    write_fact(html, "Features", words_features(advertised, &html->arena));
    html_print(html, "</table></div>\n");
}
