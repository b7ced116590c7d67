#include "server/pages/parts.h"

#include "output/words.h"

#include <string.h>

/* `up` leads from the page's folder to the root. */
static void begin_below(struct page *page, struct exchange *exchange, const char *title,
                        const char *up)
{
    *page = (struct page){.exchange = exchange};
    html_begin_page(&page->html, title);
    html_print(&page->html,
               "<nav class=\"site\" aria-label=\"Repository\"><b>gputraits</b>"
               "<a href=\"./%s\">Devices</a><a href=\"%straits\">Traits</a>"
               "<a href=\"%sdownloads\">Downloads</a></nav>\n",
               up, up, up);
}

void page_begin(struct page *page, struct exchange *exchange, const char *title)
{
    begin_below(page, exchange, title, "");
}

void page_send(struct page *page, unsigned status)
{
    struct html *html = &page->html;
    html_end_page(html);
    if (page->failed) {
        service_fail(page->exchange, &page->error);
    } else {
        exchange_reply(page->exchange, status, "text/html; charset=utf-8", html->text,
                       html->length);
        html->text = NULL;
    }
    html_finish(html);
}

void page_send_missing(struct exchange *exchange, const char *what)
{
    enum { DEEPEST = 16 };
    const char *up = "", *slash = strchr(exchange->tail, '/');
    for (int depth = 0; depth < DEEPEST && slash && (slash = strchr(slash + 1, '/')); depth++)
        up = arena_format(&exchange->arena, "../%s", up);
    struct page page;
    begin_below(&page, exchange, "Not found", up);
    html_print(&page.html,
               "<h1>Not found</h1>\n<p>This repository has no such %s. <a href=\"./%s\">Search the "
               "devices</a>, or <a href=\"%straits\">see the traits</a>.</p>\n",
               what, up, up);
    page_send(&page, 404);
}

void page_unknown_path(struct exchange *exchange)
{
    page_send_missing(exchange, "page");
}

const char *page_version(const struct excerpt_release *release, struct arena *arena)
{
    const struct version *version = &release->version;
    const char *text = version->text ? version->text : "unknown";
    return version->os_order
               ? arena_format(arena, "%s on OS %s", text, version_format(version->os_order, arena))
               : text;
}

const struct excerpt_release *page_find_release(struct exchange *exchange, const char *id_parameter,
                                                const char *version_parameter,
                                                struct excerpt *excerpt)
{
    const char *id = exchange_parameter(exchange, id_parameter);
    const char *version = exchange_parameter(exchange, version_parameter);
    if (!service_excerpt(exchange, &(struct search){.id = id ? id : ""}, excerpt))
        return NULL;
    if (excerpt->device_count && !version)
        return excerpt_foremost(excerpt->devices);
    for (size_t i = 0; excerpt->device_count && i < excerpt->devices->release_count; i++) {
        const struct excerpt_release *release = &excerpt->devices->releases[i];
        if (strcmp(version, page_version(release, &exchange->arena)) == 0)
            return release;
    }
    page_send_missing(exchange, excerpt->device_count ? "driver version" : "device");
    excerpt_finish(excerpt);
    return NULL;
}

void page_consult(struct page *page, const struct identity *identity,
                  struct consultation *consultation)
{
    const struct service *service = page->exchange->service;
    if (!adviser_consult(service->adviser, &(struct petition){.identity = *identity}, consultation,
                         &page->error))
        page->failed = true;
}

void write_device_link(struct html *html, const char *id, const struct excerpt_release *release,
                       const struct identity *identity)
{
    /* A version has only characters that a URL may hold as they are, and spaces. */
    html_print(html, "<a href=\"device?id=%s&amp;version=%s\"><bdi>%s</bdi></a><small>%s</small>",
               id, page_version(release, &html->arena), identity->name,
               words_identity(identity, &html->arena));
}

const char *words_voices(struct voices voices, struct arena *arena)
{
    if (voices.trusted && voices.untrusted)
        return arena_format(arena, "%u trusted and %u untrusted", voices.trusted, voices.untrusted);
    return voices.trusted ? arena_format(arena, "%u trusted", voices.trusted)
                          : arena_format(arena, "%u untrusted", voices.untrusted);
}

void write_advice_headings(struct html *html)
{
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        char *words = arena_string(&html->arena, advice->name);
        for (char *mark = words; (mark = strchr(mark, '_'));)
            *mark = ' ';
        html_print(html, "<th scope=\"col\"><abbr title=\"%s\">%s</abbr>", advice->question, words);
    }
}

void write_reply(struct html *html, const struct reply *reply)
{
    const struct decision *decision = &reply->decision;
    html_answer(html, reply_answer(reply));
    if (reply->is_disputed || reply->is_hint)
        html_print(html, "<small>%s</small>", reply->is_disputed ? "disputed" : "hint");
    else if (decision->basis)
        html_print(html, "<small>%s</small>", grade_outlook(decision->grade));
    else if (reply_answer(reply) != ANSWER_UNKNOWN && decision->source == SOURCE_BUILTIN)
        html_print(html, "<small>built in</small>");
    else if (reply_answer(reply) != ANSWER_UNKNOWN && decision->match != MATCH_EXACT)
        html_print(html, "<small>from %s</small>",
                   decision->release ? decision->release->version.text : "");
}

void write_advice_cells(struct page *page, const struct identity *identity)
{
    struct consultation consultation;
    page_consult(page, identity, &consultation);
    for (size_t i = 0; i < consultation.reply_count; i++) {
        html_print(&page->html, "<td>");
        write_reply(&page->html, &consultation.replies[i]);
    }
    consultation_finish(&consultation);
}
