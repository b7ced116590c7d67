#include "server/pages/files.h"
#include "server/pages/frame.h"
#include "server/pages/manual.h"

static void write_tables(struct html *html, const char *url)
{
    html_print(html, "<h2>A table to build into your program</h2>\n<p>Each holds this repository's "
                     "answers and the built-in ones, so your program needs no network.</p>\n");
    html_embedded(html, file_text("tables.html"));
    html_print(html, "<pre>curl -o gputraits_table.h %s/v1/tables/c</pre>\n", url);
    html_embedded(html, file_text("table_example.html"));
    html_print(html, "<p>The manual has ");
    manual_link(html, MANUAL_TABLES, "whole examples in C and Rust");
    html_print(html, ".</p>\n");
}

void page_downloads(struct exchange *exchange)
{
    const struct service *service = exchange->service;
    struct page page;
    struct html *html = &page.html;
    page_begin(&page, exchange, "Downloads");
    const char *url = page_own_url(&page);
    html_print(html, "<h1>Downloads</h1>\n");
    write_tables(html, url);
    html_print(html, "<h2>Everything, for the command line</h2>\n<p>Once you have ");
    manual_link(html, MANUAL_INSTALLING, "installed gputraits");
    html_print(html,
               ", it can fetch the <a href=\"v1/snapshot\">signed snapshot</a>, and answer offline "
               "from then on. This repository's key is <code>%s</code>.</p>\n"
               "<pre>gputraits sync --from %s\ngputraits query --describe bug-report.txt</pre>\n"
               "<h2>One answer, over HTTP</h2>\n<p>The API is described in "
               "<a href=\"v1/openapi.json\">OpenAPI</a>.</p>\n"
               "<pre>curl '%s/v1/advice?api=metal&amp;name=Apple+M1+Max'</pre>\n",
               service->signer.key, url, url);
    page_send(&page, 200);
}
