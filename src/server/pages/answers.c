/* Answers in the rows of a table. */
#include "server/pages/answers.h"

#include "report/browser.h"

void answers_consult(struct page *page, const struct identity *identity,
                     struct consultation *consultation)
{
    const struct service *service = page->exchange->service;
    if (!adviser_consult(service->adviser, &(struct petition){.identity = *identity}, consultation,
                         &page->error))
        page->failed = true;
}

void answers_begin_table(struct html *html, const char *first)
{
    html_print(html,
               "<div class=\"card scroll\"><table class=\"matrix\"><thead><tr><th scope=\"col\">%s",
               first);
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        html_print(html, "<th scope=\"col\"><a href=\"advice?name=%s\" title=\"%s\">", advice->name,
                   advice->question);
        html_name(html, advice->name);
        html_print(html, "</a>");
    }
    html_print(html, "<tbody>\n");
}

void answers_end_table(struct html *html)
{
    html_print(html, "</table></div>\n");
}

const char *answers_failure_elsewhere(const struct reply *reply, struct arena *arena)
{
    const struct candidate *candidate = reply->decision.candidate;
    if (!candidate || reply_answer(reply) == ANSWER_NO)
        return NULL;
    const trait_set needs = question_needs(reply->question, *candidate->device->key.runtime);
    const char *latest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < candidate->device->release_count; i++) {
        const struct release *release = &candidate->device->releases[i];
        if (release->weights.violated & needs) {
            latest = release->version.text ? release->version.text : "another version";
            count++;
        }
    }
    if (count)
        return count > 1 ? arena_format(arena, "no on %s and %zu more", latest, count - 1)
                         : arena_format(arena, "no on %s", latest);
    const struct fitting_list *advisories = &candidate->fitting[RULE_ADVISORY];
    for (size_t i = 0; i < advisories->count; i++) {
        const struct relevant_rule *relevant = advisories->rules[i].relevant;
        const struct rule *rule = relevant->rule;
        if (advisories->rules[i].fit == FIT_SURE && relevant->traits & needs &&
            (rule->from || rule->below))
            return arena_format(arena, "no%s", words_rule_versions(rule, arena));
    }
    return NULL;
}

const char *answers_in_browsers(const struct pooled *found, const struct advice *advice)
{
    if (!identity_is_from_browser(&found->identity))
        return NULL;
    bool passed = true;
    for (const char *const *need = advice_needs(advice, true); *need; need++) {
        const struct pooled_verdict *verdict = pooled_find_verdict(found, *need);
        if (verdict && verdict->violations.untrusted)
            return "failed";
        passed &= verdict && verdict->passes.untrusted;
    }
    return passed ? "passed" : NULL;
}

static void write_answer(struct html *html, const struct reply *reply, const struct pooled *found)
{
    const struct decision *decision = &reply->decision;
    const enum answer answer = reply_answer(reply);
    const char *in_browsers = answers_in_browsers(found, reply->question->advice);
    html_answer(html, answer);
    if (in_browsers)
        html_print(html, "<small>%s in a browser</small>", in_browsers);
    if (reply->is_disputed && !in_browsers)
        html_print(html, "<small>disputed</small>");
    else if (decision->basis)
        html_print(html, "<small>%s</small>", grade_outlook(decision->grade));
    else if (answer == ANSWER_NO && !decision->release)
        html_print(html, "<small>by a rule</small>");
    else if (answer == ANSWER_NO && decision->match != MATCH_EXACT)
        html_print(html, "<small>from %s</small>", decision->release->version.text);
    const char *elsewhere = answers_failure_elsewhere(reply, &html->arena);
    if (elsewhere)
        html_print(html, "<small class=\"warning\">%s</small>", elsewhere);
}

void answers_write_cells(struct html *html, const struct pooled *found,
                         const struct consultation *consultation, const struct consultation *other)
{
    for (size_t i = 0; i < consultation->reply_count; i++) {
        const struct reply *reply = &consultation->replies[i];
        html_begin_cell(html, reply->question->name,
                        other && i < other->reply_count &&
                            reply_answer(&other->replies[i]) != reply_answer(reply));
        write_answer(html, reply, found);
    }
}

void answers_write_row(struct page *page, const struct pooled *found)
{
    struct consultation consultation;
    answers_consult(page, &found->identity, &consultation);
    answers_write_cells(&page->html, found, &consultation, NULL);
    consultation_finish(&consultation);
}
