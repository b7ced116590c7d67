/* Where visitors learn how to probe their own adapters. */
#include "server/pages/frame.h"
#include "server/pages/manual.h"

static void write_command_line(struct page *page)
{
    struct html *html = &page->html;
    html_print(html, "<h2>With the command line</h2>\n<ol><li>");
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
    page_begin(&page, exchange, "Probe your GPU");
    html_print(&page.html,
               "<article class=\"prose\"><h1>Probe your GPU</h1>\n<p class=\"lead\">A few "
               "seconds of small tests give the answers for your own GPU and driver."
               "</p>\n");
    write_command_line(&page);
    html_print(&page.html, "</article>\n");
    page_send(&page, 200);
}
