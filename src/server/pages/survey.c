#include "server/pages/survey.h"

#include "output/words.h"
#include "report/names.h"
#include "server/pages/answers.h"
#include "server/pages/releases.h"

#include <stdlib.h>

enum { PAGE_SIZE = 100 };

struct row {
    const char *device_id;
    const struct excerpt_release *release;
    double rank; /* the lowest comes first */
    size_t arrival;
};

struct survey {
    const struct subject *subject;
    bool *wanted;
    size_t by_standing[STANDING_VIOLATED + 1];
    struct row *rows;
    size_t row_count;
};

static int compare_rows(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    const int order = ORDER(one->rank, other->rank);
    return order ? order : ORDER(one->arrival, other->arrival);
}

static const char *const *traits_for(const struct subject *subject, const struct identity *identity)
{
    return subject->traits[identity->runtime != NULL];
}

/* The gravest failure among the traits, or without one, the weakest pass. */
static enum standing standing_of_all(const struct pooled *pooled, const char *const *traits)
{
    enum standing lowest = STANDING_TRUSTED, highest = STANDING_UNCONFIRMED;
    for (; *traits; traits++) {
        const struct pooled_verdict *verdict = pooled_find_verdict(pooled, *traits);
        const enum standing standing = verdict ? pooled_standing(verdict) : STANDING_UNCONFIRMED;
        lowest = MINIMUM(lowest, standing);
        highest = MAXIMUM(highest, standing);
    }
    return highest >= STANDING_DISPUTED ? highest : lowest;
}

static void survey_release(struct survey *survey, struct row row, struct arena *arena)
{
    struct arena scratch = {0};
    const struct trait_declaration *declared = survey->subject->declared;
    const struct pooled pooled = excerpt_pool(row.release, survey->wanted, &scratch);
    const enum standing standing =
        standing_of_all(&pooled, traits_for(survey->subject, &pooled.identity));
    const bool is_figure = declared && pooled.figure_count;
    survey->by_standing[standing] += pooled.verdict_count > 0;
    if (is_figure)
        row.rank = pooled.figures->median * (declared->better == BETTER_LOWER ? 1 : -1);
    else
        row.rank = -(double)standing;
    if (is_figure || standing >= STANDING_DISPUTED) {
        row.arrival = survey->row_count;
        survey->rows = arena_grow(arena, survey->rows, survey->row_count, sizeof row);
        survey->rows[survey->row_count++] = row;
    }
    arena_finish(&scratch);
}

static struct survey survey_all(const struct subject *subject, struct excerpt *excerpt)
{
    struct survey survey = {.subject = subject,
                            .wanted =
                                arena_alloc(&excerpt->arena, pool_trait_count(), sizeof(bool))};
    for (size_t i = 0; i < ARRAY_LENGTH(subject->traits); i++)
        for (const char *const *trait = subject->traits[i]; *trait; trait++)
            survey.wanted[pool_trait_place(catalogue_trait(*trait))] = true;
    for (size_t d = 0; d < excerpt->device_count; d++) {
        const struct excerpt_device *device = &excerpt->devices[d];
        for (size_t r = 0; r < device->release_count; r++)
            survey_release(&survey,
                           (struct row){.device_id = device->id, .release = &device->releases[r]},
                           &excerpt->arena);
    }
    if (survey.row_count)
        qsort(survey.rows, survey.row_count, sizeof *survey.rows, compare_rows);
    return survey;
}

static void write_tally(struct html *html, const struct survey *survey)
{
    static const char *const labels[] = {
        [STANDING_VIOLATED] = "Failed",
        [STANDING_DISPUTED] = "Disputed",
        [STANDING_TRUSTED] = "Passed",
        [STANDING_HINT] = "Passed, but untrusted",
        [STANDING_UNCONFIRMED] = "Too little to say",
    };
    html_print(html, "<h2>Devices and driver versions in this repository</h2>\n"
                     "<dl class=\"tiles\">");
    for (int standing = STANDING_VIOLATED; standing >= 0; standing--)
        html_print(html, "<div class=\"card\"><dt>%s<dd>%s</div>", labels[standing],
                   words_number((double)survey->by_standing[standing], &html->arena));
    html_print(html, "</dl>\n");
}

static void begin_table(struct html *html, const char *id)
{
    html_print(html,
               "<div class=\"card\" id=\"%s\"><table class=\"traits\"><thead><tr>"
               "<th scope=\"col\">Device and driver<th scope=\"col\">Result<tbody>\n",
               id);
}

/* A trait's own page does not repeat its name in each row. */
static void begin_result(struct html *html, const struct subject *subject, const char *trait)
{
    html_print(html, "<div>");
    if (!subject->declared)
        write_trait_link(html, trait);
    html_print(html, " ");
}

static void write_row(struct page *page, const struct survey *survey, const struct row *row)
{
    struct html *html = &page->html;
    const struct subject *subject = survey->subject;
    const struct pooled pooled = excerpt_pool(row->release, survey->wanted, &html->arena);
    begin_release_row(page, row->device_id, row->release, &pooled.identity);
    html_print(html, "<td>");
    for (const char *const *trait = traits_for(subject, &pooled.identity); *trait; trait++) {
        const struct pooled_verdict *verdict = pooled_find_verdict(&pooled, *trait);
        if (!subject->declared && (!verdict || pooled_standing(verdict) < STANDING_DISPUTED))
            continue;
        begin_result(html, subject, *trait);
        write_trait(html, &pooled, *trait);
        html_print(html, "</div>\n");
    }
}

void write_survey(struct page *page, const struct subject *subject, struct excerpt *excerpt)
{
    struct html *html = &page->html;
    const struct survey survey = survey_all(subject, excerpt);
    const enum better better = subject->declared ? subject->declared->better : BETTER_HOLDS;
    if (better == BETTER_HOLDS)
        write_tally(html, &survey);
    html_print(html, "<h2>%s</h2>\n",
               better == BETTER_HOLDS   ? "Where it fails"
               : better == BETTER_LOWER ? "Figures, from the lowest"
                                        : "Figures, from the highest");
    if (!survey.row_count) {
        html_print(html, "<p class=\"dim\">No report in this repository shows any.</p>\n");
        return;
    }
    if (better == BETTER_HOLDS)
        html_print(html, "<p class=\"dim\">A failure also stands for the device's later driver "
                         "versions, until one of them passes.</p>\n");
    const struct paging paging = page_paging(page->exchange, PAGE_SIZE);
    begin_table(html, "survey");
    for (size_t i = paging.first; i < MINIMUM(survey.row_count, paging.first + paging.size); i++)
        write_row(page, &survey, &survey.rows[i]);
    html_print(html, "</table></div>\n");
    page_write_pager(page, paging, survey.row_count, "rows",
                     arena_format(&html->arena, "?name=%s", subject->name), "survey");
}

static void write_builtin_run(struct page *page, const struct subject *subject,
                              const struct particulars *run, size_t *shown)
{
    struct html *html = &page->html;
    size_t failures = 0;
    for (const char *const *name = traits_for(subject, &run->identity); *name; name++) {
        const struct trait *trait = trait_find(run->traits, run->trait_count, *name);
        if (!trait || advice_weigh(trait) != ANSWER_NO)
            continue;
        if (!failures++) {
            if (!(*shown)++) {
                html_print(html, "<h2>Where it failed in the runs built into gputraits</h2>\n");
                begin_table(html, "builtin");
            }
            begin_identity_row(page, &run->identity);
            html_print(html, "<td>");
        }
        begin_result(html, subject, *name);
        html_status(html, trait->status);
        html_print(html, "<small>%s</small></div>\n", trait->reason);
    }
}

static bool speaks_of(const struct rule *rule, const struct subject *subject)
{
    for (size_t i = 0; i < ARRAY_LENGTH(subject->traits); i++)
        for (const char *const *trait = subject->traits[i]; *trait; trait++)
            if (name_index(rule->traits.names, rule->traits.count, *trait) >= 0)
                return true;
    return name_index(rule->advice.names, rule->advice.count, subject->name) >= 0;
}

static void write_rules(struct html *html, const struct subject *subject,
                        const struct rule_list *list, enum grade grade, const char *heading)
{
    size_t shown = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->rules[i].grade != grade || !speaks_of(&list->rules[i], subject))
            continue;
        if (!shown++)
            html_print(html, "<h2>%s</h2>\n<ul class=\"cards rules\">\n", heading);
        write_rule(html, &list->rules[i]);
    }
    if (shown)
        html_print(html, "</ul>\n");
}

void write_builtin_failures(struct page *page, const struct subject *subject)
{
    struct html *html = &page->html;
    const struct service *service = page->exchange->service;
    const struct knowledge *builtin = adviser_builtin(service->adviser, subject->declared);
    size_t shown = 0;
    for (size_t i = 0; i < builtin->record_count; i++)
        write_builtin_run(page, subject, builtin->records[i].particulars, &shown);
    if (shown)
        html_print(html, "</table></div>\n");
    write_rules(html, subject, &builtin->rules, GRADE_NO, "Where a built-in rule says no");
    write_rules(html, subject, &builtin->rules, GRADE_UNLIKELY, "Published evidence against it");
    write_rules(html, subject, &builtin->rules, GRADE_LIKELY, "Published evidence for it");
}
