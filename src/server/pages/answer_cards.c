/* Answers in full: each one's cause, and all that it rests on. */
#include "server/pages/answers.h"

#include "output/words.h"
#include "report/browser.h"
#include "report/names.h"
#include "server/pages/releases.h"

enum { DATE_LENGTH = 10 };

static void write_because(struct html *html, const struct reply *reply)
{
    for (size_t i = 0; i < reply->because_count; i++) {
        html_print(html, "%s", !i ? "" : i + 1 < reply->because_count ? ", " : " and ");
        write_trait_link(html, reply->because[i]);
    }
}

static const char *on_driver(const struct reply *reply, struct arena *arena)
{
    const struct release *release = reply->decision.release;
    return release && release->version.text
               ? arena_format(arena, " on driver %s", release->version.text)
               : "";
}

static void write_gap(struct html *html, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    const char *where = on_driver(reply, &html->arena);
    switch (decision->gap) {
    case GAP_UNSEEN:
        html_print(html, "No run of this device and driver is known.");
        break;
    case GAP_UNTESTED:
        html_print(html, "No trusted run%s has a verdict on ", where);
        write_because(html, reply);
        html_print(html, ".");
        break;
    case GAP_ERROR:
        html_print(html, "The test of ");
        write_because(html, reply);
        html_print(html, " crashed, gave another error or could not run%s.", where);
        break;
    case GAP_DISPUTED:
        html_print(html, "One untrusted submitter saw ");
        write_because(html, reply);
        html_print(html, " fail%s, so it is disputed.", where);
        break;
    case GAP_HINT:
        html_print(html, "Only untrusted submitters have seen it pass%s.", where);
        break;
    case GAP_VERSION:
        html_print(html, "%s It %s%s.",
                   reply->inquiry->version.text
                       ? "No run that settles it is known to be of this very driver version."
                       : "No driver version was given.",
                   decision->release->weights.violated & decision->because ? "failed" : "passed",
                   where);
        break;
    default:
        html_print(html, "%s", reply->to_settle);
    }
}

static void write_cause(struct html *html, const struct reply *reply, const struct pooled *found)
{
    const struct decision *decision = &reply->decision;
    const char *where = on_driver(reply, &html->arena);
    html_print(html, "<p>");
    if (decision_lacks_own_browser(decision, reply->inquiry)) {
        const char *outcome = answers_in_browsers(found, reply->question->advice);
        if (outcome && decision->basis != BASIS_CROWD) /* Otherwise the outlook says so. */
            html_print(html, "It %s in a visitor's browser.", outcome);
        else if (!decision->basis)
            html_print(html, "No visitor's run has settled it.");
    } else if (reply_answer(reply) == ANSWER_UNKNOWN) {
        write_gap(html, reply);
    } else if (reply_answer(reply) == ANSWER_YES) {
        html_print(html, "Its tests passed%s.", where);
    } else if (decision->release) {
        html_print(html, "Take the portable path: ");
        write_because(html, reply);
        html_print(html, " failed%s%s.", where,
                   decision->match == MATCH_EXACT ? "" : ", and no later run has cleared that");
    } else {
        html_print(html, "Take the portable path: a built-in rule says that it fails ");
        write_because(html, reply);
        html_print(html, ".");
    }
    if (decision->rule) {
        html_print(html, "<p class=\"source\"><b>Rule %s%s.</b> ", decision->rule->id,
                   decision->gap ? " may apply" : "");
        write_rule_reason(html, decision->rule);
    }
}

static void write_outlook(struct html *html, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    const char *reason = reply_outlook_reason(reply, &html->arena);
    if (decision->basis)
        html_print(html, "<p><b>It is %s.</b> %s <small>Basis: <code>%s</code></small>",
                   grade_outlook(decision->grade), reason, basis_names[decision->basis]);
    else if (reason)
        html_print(html, "<p>%s", reason);
}

static void write_published(struct html *html, const struct reply *reply, const struct rule *rule)
{
    html_print(html, "<p class=\"source\"><b>Seen under %s%s.</b> ", rule->seen_under,
               reply_crosses_api(reply, rule) ? ", which is another API" : "");
    write_rule_reason(html, rule);
}

static void write_record(struct html *html, const struct reply *reply, const struct record *record)
{
    struct arena *arena = &html->arena;
    const struct particulars *particulars = record->particulars;
    const struct pooled *pooled = particulars->pooled;
    html_print(html, "<p>%s run%s %s, the last on %s:<ul class=\"results\">",
               words_number((double)record->runs, arena), record->runs == 1 ? "" : "s",
               pooled ? arena_format(arena, "from %s", words_submitters(pooled->submitters, arena))
                      : arena_format(arena, "at level %s, built into gputraits",
                                     level_names[record->level]),
               arena_prefix(arena, particulars->last_run_at, DATE_LENGTH));
    for (size_t i = 0; i < reply->because_count; i++) {
        const char *name = reply->because[i];
        const struct trait *trait = trait_find(particulars->traits, particulars->trait_count, name);
        html_print(html, "<li>");
        write_trait_link(html, name);
        html_print(html, " ");
        if (pooled) {
            write_trait(html, pooled, name);
        } else if (trait) {
            html_status(html, trait->status);
            html_print(html, "<small>%s</small>", trait->reason);
        } else {
            html_print(html, "<span class=\"dim\">no result</span>");
        }
    }
    html_print(html, "</ul>");
}

/* The first piece of published evidence is in sight, and the rest is folded with the runs. */
static void write_evidence(struct html *html, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    const struct tally *family = &decision->family;
    const bool has_family = family->passed || family->failed || family->errors;
    if (decision->published_count)
        write_published(html, reply, decision->published[0]);
    if (!reply->cited_count && !has_family && decision->published_count < 2)
        return;
    html_print(html, "<details><summary>Evidence</summary>");
    for (size_t i = 1; i < decision->published_count; i++)
        write_published(html, reply, decision->published[i]);
    for (size_t i = 0; i < reply->cited_count; i++)
        write_record(html, reply, reply->cited[i]);
    if (has_family)
        html_print(html,
                   "<p>Runs on this vendor's other devices under this driver: %zu passed, %zu "
                   "failed and %zu gave errors.",
                   (size_t)family->passed, (size_t)family->failed, (size_t)family->errors);
    html_print(html, "</details>");
}

static void write_card(struct html *html, const struct reply *reply, const struct pooled *found)
{
    const struct advice *advice = reply->question->advice;
    html_print(html, "<section class=\"card advice\"><header><h3>%s</h3>", advice->question);
    html_answer(html, reply_answer(reply));
    html_print(html, "</header><a class=\"name\" href=\"advice?name=%s\">%s</a>", advice->name,
               advice->name);
    write_cause(html, reply, found);
    write_outlook(html, reply);
    const char *elsewhere = answers_failure_elsewhere(reply, &html->arena);
    if (elsewhere)
        html_print(html, "<p class=\"warning\">For the same device, it is %s.", elsewhere);
    if (reply_answer(reply) == ANSWER_YES)
        html_print(html, "<p><small>This covers %s.</small>", advice->covers);
    write_evidence(html, reply);
    html_print(html, "</section>\n");
}

void answers_write_cards(struct page *page, const struct pooled *found)
{
    struct html *html = &page->html;
    struct consultation consultation;
    bool has_unknown = false;
    answers_consult(page, &found->identity, &consultation);
    if (identity_is_from_browser(&found->identity))
        html_print(html, "<p class=\"notice\">A browser hides the device and its driver, so what "
                         "visitors found gives others an outlook at most. For a yes or a no, probe "
                         "in the browser that runs your code.</p>\n");
    html_print(html, "<div class=\"cards answers\">\n");
    for (size_t i = 0; i < consultation.reply_count; i++) {
        write_card(html, &consultation.replies[i], found);
        has_unknown |= reply_answer(&consultation.replies[i]) == ANSWER_UNKNOWN;
    }
    html_print(html, "</div>\n");
    if (has_unknown)
        page_invite(page, "Where the answer is unknown, take the portable path. If you have this "
                          "GPU, a run can settle it.");
    consultation_finish(&consultation);
}
