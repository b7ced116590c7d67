/* Where visitors probe their own adapters. bindings/web/page has what runs in the browser. */
#include "server/pages/files.h"
#include "server/pages/frame.h"
#include "server/pages/manual.h"

static void write_panel(struct html *html)
{
    html_print(html, "<div data-repository=\"./\">\n");
    html_embedded(html, file_text("panel.html"));
    html_print(html, "</div>\n<script type=\"module\" src=\"web/page/page.js\"></script>\n");
}

static void write_lack_of_module(struct html *html)
{
    html_print(html, "<p class=\"notice\">This server was built without its WebAssembly module, so "
                     "this page cannot probe. The manual tells its operator ");
    manual_link(html, MANUAL_BROWSER, "how to build it in");
    html_print(html, ".</p>\n");
}

static void write_command_line(struct page *page)
{
    struct html *html = &page->html;
    html_print(html, "<h2>With the command line</h2>\n<p>It sees the real device and driver, "
                     "and measures speed too. Its results give others a yes once this site's "
                     "operator trusts you.</p>\n<ol><li>");
    manual_link(html, MANUAL_INSTALLING, "Install gputraits");
    html_print(html,
               ".\n<li>Probe every adapter of your machine. This prints the advice, and sends "
               "nothing.<pre>gputraits probe</pre>\n<li>If you like, add the result here. The "
               "command shows what it will send, and asks first. A report holds no host name, "
               "user name or path.<pre>gputraits submit --to %s</pre></ol>\n<p>The manual says ",
               page_own_url(page));
    manual_link(html, MANUAL_SAFETY, "how the tests are kept safe");
    html_print(html, ", and ");
    manual_link(html, MANUAL_REPOSITORIES, "how to take a report back");
    html_print(html, ".</p>\n");
}

void page_probe(struct exchange *exchange)
{
    struct page page;
    const bool can_probe = file_find("web/gputraits.wasm");
    page_begin_allowing(&page, exchange, "Probe your GPU",
                        can_probe ? "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; "
                                    "connect-src 'self'"
                                  : "");
    html_print(&page.html,
               "<article class=\"prose\"><h1>Probe your GPU</h1>\n<p class=\"lead\">Small tests "
               "find out which ways of writing a compute shader really work on your GPU.</p>\n");
    if (can_probe)
        write_panel(&page.html);
    else
        write_lack_of_module(&page.html);
    write_command_line(&page);
    html_print(&page.html, "</article>\n");
    page_send(&page, 200);
    /* Another site must not frame this page, and so trick a visitor into pressing its buttons. */
    exchange_add_header(exchange, "Content-Security-Policy", "frame-ancestors 'self'");
}
