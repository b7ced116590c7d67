#include "server/pages/frame.h"

#include "output/words.h"
#include "server/pages/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define PROBE_PATH "probe"

static const struct {
    const char *path, *title;
} sections[] = {
    {"", "Devices"},         {"query", "Look up"},  {"advice", "Advice"},
    {"traits", "Traits"},    {PROBE_PATH, "Probe"}, {"downloads", "Downloads"},
    {MANUAL_HOME, "Manual"},
};

/* The relative path from the requested page to the root of the site. */
static const char *path_to_root(struct exchange *exchange)
{
    enum { DEEPEST = 16 };
    const char *up = "./", *slash = strchr(exchange->path, '/');
    for (int depth = 0; depth < DEEPEST && slash && (slash = strchr(slash + 1, '/')); depth++)
        up = arena_format(&exchange->arena, "%s../", up);
    return up;
}

void page_begin_allowing(struct page *page, struct exchange *exchange, const char *title,
                         const char *allowed)
{
    *page = (struct page){.exchange = exchange};
    struct html *html = &page->html;
    const char *root = path_to_root(exchange);
    html_begin_page(html, title, arena_format(&html->arena, "img-src 'self' data:; %s", allowed));
    html_print(html, "<style>\n");
    html_embedded(html, file_text("site.css"));
    html_print(html, "</style>\n<nav class=\"site\" aria-label=\"Site\"><b>gputraits</b>");
    for (size_t i = 0; i < ARRAY_LENGTH(sections); i++) {
        const bool here = *exchange->path && strcmp(exchange->path + 1, sections[i].path) == 0;
        html_print(html, "<a href=\"%s%s\" aria-current=\"%s\">%s</a>", root, sections[i].path,
                   here ? "page" : "false", sections[i].title);
    }
    html_print(html, "</nav>\n");
}

void page_begin(struct page *page, struct exchange *exchange, const char *title)
{
    page_begin_allowing(page, exchange, title, "");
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

void page_refusal(struct exchange *exchange, unsigned status, const char *message)
{
    const char *title = status == 401   ? "This repository is private"
                        : status == 404 ? "Not found"
                        : status == 413 ? "That is too long"
                        : status == 429 ? "Too many requests"
                        : status >= 500 ? "Please try again in a moment"
                                        : "That request was not understood";
    struct page page;
    page_begin(&page, exchange, title);
    const char capital[] = {(char)toupper((unsigned char)*message), '\0'};
    html_print(&page.html,
               "<h1>%s</h1>\n<p>%s%s.</p>\n<p><a href=\"%s\">Search the devices</a></p>\n", title,
               capital, message + strlen(capital), path_to_root(exchange));
    page_send(&page, status);
}

void page_send_missing(struct exchange *exchange, const char *what)
{
    page_refusal(exchange, 404,
                 arena_format(&exchange->arena, "this repository has no such %s", what));
}

void page_invite(struct page *page, const char *sentence)
{
    html_print(&page->html,
               "<p class=\"invitation\">%s <a class=\"button\" href=\"%s" PROBE_PATH
               "\">Probe your GPU</a></p>\n",
               sentence, path_to_root(page->exchange));
}

const char *page_parameter(struct page *page, const char *name, const char *value)
{
    if (!value)
        return "";
    char *encoded = arena_alloc(&page->html.arena, strlen(value) + 1, sizeof "%00"), *end = encoded;
    for (const unsigned char *next = (const unsigned char *)value; *next; next++)
        if (isalnum(*next) || strchr(".-_", *next))
            *end++ = (char)*next;
        else
            end += snprintf(end, sizeof "%00", "%%%02X", *next);
    return arena_format(&page->html.arena, "&%s=%s", name, encoded);
}

/* A header's value, unless it has characters that a shell would act on. */
static const char *url_part(const struct exchange *exchange, const char *header,
                            const char *otherwise)
{
    const char *value = exchange_header(exchange, header);
    for (const char *next = value; next && *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr(".-_:/[]", *next))
            return otherwise;
    return value ? value : otherwise;
}

const char *page_own_url(struct page *page)
{
    const struct exchange *exchange = page->exchange;
    return arena_format(&page->html.arena, "%s://%s%s",
                        url_part(exchange, "X-Forwarded-Proto", "http"),
                        url_part(exchange, "X-Forwarded-Host", url_part(exchange, "Host", "HOST")),
                        url_part(exchange, "X-Forwarded-Prefix", ""));
}

struct paging page_paging(const struct exchange *exchange, size_t size)
{
    enum { MOST_PAGES = 1000000 };
    const char *text = exchange_parameter(exchange, "page");
    const size_t number = text ? strtoul(text, NULL, 10) : 1;
    return (struct paging){number && number <= MOST_PAGES ? (number - 1) * size : 0, size};
}

void page_write_pager(struct page *page, struct paging paging, size_t total, const char *rows,
                      const char *link, const char *list_id)
{
    struct html *html = &page->html;
    const size_t number = paging.first / paging.size + 1;
    const size_t last = MAXIMUM((total + paging.size - 1) / paging.size, 1);
    if (number == 1 && last == 1)
        return;
    html_print(html, "<nav class=\"pager\" aria-label=\"Pages\">");
    if (number > 1)
        html_print(html,
                   "<a class=\"button\" rel=\"prev\" href=\"%s&amp;page=%zu#%s\">Previous</a>",
                   link, MINIMUM(number - 1, last), list_id);
    html_print(html, "<span>Page %zu of %zu, with %s %s in all</span>", number, last,
               words_number((double)total, &html->arena), rows);
    if (number < last)
        html_print(html, "<a class=\"button\" rel=\"next\" href=\"%s&amp;page=%zu#%s\">Next</a>",
                   link, number + 1, list_id);
    html_print(html, "</nav>\n");
}
