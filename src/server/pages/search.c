#include "server/pages/parts.h"

enum { PAGE_SIZE = 40 };

static void begin_form(struct html *html, const char *partner_id)
{
    html_print(html, "<form action=\"./\">");
    if (partner_id)
        html_print(html, "<input type=\"hidden\" name=\"with\" value=\"%s\">", partner_id);
}

static void write_row(struct page *page, const struct excerpt_device *device,
                      const char *partner_id)
{
    struct html *html = &page->html;
    const struct excerpt_release *release = excerpt_foremost(device);
    const struct pooled foremost = excerpt_identify(release, &html->arena);
    html_print(html, "<tr><th scope=\"row\">");
    write_device_link(html, device->id, release, &foremost.identity);
    if (partner_id)
        html_print(html, "<a class=\"button\" href=\"compare?a=%s&amp;b=%s\">Compare</a>",
                   partner_id, device->id);
    write_advice_cells(page, &foremost.identity);
    html_print(html, "<td>%zu<small>%zu version%s</small>\n", device->ballot_count,
               device->release_count, device->release_count == 1 ? "" : "s");
}

static void write_matches(struct page *page, const struct excerpt *found, const char *partner_id)
{
    struct html *html = &page->html;
    html_print(html, "<div class=\"card\"><div class=\"scroll long\" tabindex=\"0\"><table "
                     "class=\"matrix\"><thead><tr><th scope=\"col\">Device and driver");
    write_advice_headings(html);
    html_print(html, "<th scope=\"col\">reports<tbody>\n");
    for (size_t i = 0; i < found->device_count; i++)
        write_row(page, &found->devices[i], partner_id);
    html_print(html,
               "</table></div></div>\n<p class=\"dim\">A <i>yes</i> needs a submitter whom the "
               "operator trusts. A <i>hint</i> is three independent passes without one, and "
               "<i>disputed</i> is one untrusted violation.</p>\n");
}

static void write_page(struct exchange *exchange, const struct search *search,
                       const struct excerpt *found, const struct excerpt_device *partner)
{
    struct page page;
    struct html *html = &page.html;
    const char *partner_id = partner ? partner->id : NULL;
    page_begin(&page, exchange, "Devices");
    if (partner)
        html_print(html, "<h1>Compare <bdi>%s</bdi> with…</h1>\n",
                   excerpt_identify(excerpt_foremost(partner), &html->arena).identity.name);
    else
        html_print(html, "<h1>Devices</h1>\n");
    begin_form(html, partner_id);
    html_print(html,
               "<input type=\"search\" name=\"q\" value=\"%s\" aria-label=\"Search\" "
               "placeholder=\"Name, driver, OS or 10de:2330\"><button>Search</button></form>\n",
               search->words);
    if (found->device_count)
        write_matches(&page, found, partner_id);
    else if (search->words || search->after)
        html_print(html, "<p>No device matches.</p>\n");
    else
        html_print(html, "<p>Nothing has been submitted yet. <code>gputraits probe</code> and then "
                         "<code>gputraits submit --to URL</code> add your adapter.</p>\n");
    if (found->more) {
        begin_form(html, partner_id);
        html_print(html,
                   "<input type=\"hidden\" name=\"q\" value=\"%s\"><button name=\"after\" "
                   "value=\"%s\">Next page</button></form>\n",
                   search->words, found->devices[found->device_count - 1].id);
    }
    page_send(&page, 200);
}

void page_search(struct exchange *exchange)
{
    const struct search search = {.words = exchange_parameter(exchange, "q"),
                                  .after = exchange_parameter(exchange, "after"),
                                  .limit = PAGE_SIZE};
    struct excerpt found, partner = {0};
    if (exchange_parameter(exchange, "with") &&
        !page_find_release(exchange, "with", "version", &partner))
        return;
    if (service_excerpt(exchange, &search, &found))
        write_page(exchange, &search, &found, partner.devices);
    excerpt_finish(&found);
    excerpt_finish(&partner);
}
