/* Answers for any adapter, whether its identity is typed in or a description is pasted. */
#include "describe/describe.h"
#include "output/words.h"
#include "server/api/handlers.h"
#include "server/pages/answers.h"
#include "server/pages/manual.h"

#include <string.h>

enum { MOST_ADAPTERS = 8 };

static void write_paste_form(struct html *html)
{
    /* With this encoding, the body is the field's name, "=" and the text as it was pasted. */
    html_print(html, "<section class=\"card\"><h3>Paste a description</h3><p>Take it from "
                     "<code>vulkaninfo --summary</code>, a log of wgpu or Bevy, or ");
    manual_link(html, MANUAL_DESCRIPTIONS, "another form that gputraits reads");
    html_print(html,
               ". It may have up to %u KiB, and is not stored.<form action=\"describe\" "
               "method=\"post\" enctype=\"text/plain\"><textarea name=\"text\" rows=\"9\" required "
               "spellcheck=\"false\" aria-label=\"Description\"></textarea><button>Read it</button>"
               "</form></section>\n",
               (unsigned)PAGE_MAX_PASTE_BYTES >> 10);
}

static void write_identity_form(struct page *page)
{
    static const struct {
        const char *parameter, *label, *example;
    } fields[] = {
        {"name", "Name", "NVIDIA GeForce RTX 4090"},
        {"api", "API", "vulkan"},
        {"driver", "Driver", "NVIDIA"},
        {"driver_info", "Driver version", "580.178.04"},
        {"vendor", "Vendor ID", "0x10de"},
        {"device", "Device ID", "0x2684"},
        {"os", "OS", "linux"},
        {"os_version", "OS version", "for MoltenVK"},
        {"runtime", "Runtime", "wgpu 27.0.4"},
        {"type", "Type", "discrete"},
    };
    struct html *html = &page->html;
    html_print(html, "<section class=\"card\"><h3>Or type what you know</h3><p>A name is enough, "
                     "but a yes needs the driver and its version too.<form action=\"query\" "
                     "class=\"fields\">");
    for (size_t i = 0; i < ARRAY_LENGTH(fields); i++)
        html_print(html, "<label>%s<input name=\"%s\" value=\"%s\" placeholder=\"%s\"></label>",
                   fields[i].label, fields[i].parameter,
                   exchange_parameter(page->exchange, fields[i].parameter), fields[i].example);
    html_print(html, "<button>Look it up</button></form></section>\n");
}

static void write_forms(struct page *page)
{
    html_print(&page->html, "<div class=\"cards findings forms\">\n");
    write_paste_form(&page->html);
    write_identity_form(page);
    html_print(&page->html, "</div>\n");
}

/* `problem` is null where nothing has been asked yet. */
static void send_forms(struct exchange *exchange, const char *problem)
{
    struct page page;
    page_begin(&page, exchange, "Look up an adapter");
    html_print(&page.html, "<h1>Look up an adapter</h1>\n<p class=\"dim\">The answers draw on this "
                           "repository, and on the runs, rules and published evidence that are "
                           "built into gputraits.</p>\n");
    if (problem)
        html_print(&page.html, "<p class=\"notice\">That could not be read: %s.</p>\n", problem);
    write_forms(&page);
    page_send(&page, problem ? 400 : 200);
}

static const char *name_of(const struct identity *identity)
{
    return identity->name ? identity->name : "Unnamed adapter";
}

static void write_adapter(struct page *page, const struct identity *identity)
{
    html_print(&page->html, "<article><h1>%s</h1>\n<p class=\"dim\">%s</p>\n", name_of(identity),
               words_identity(identity, &page->html.arena));
    answers_write_cards(page, &(struct pooled){.identity = *identity});
    html_print(&page->html, "</article>\n");
}

static void send_with_forms(struct page *page)
{
    html_print(&page->html, "<h2>Look up another</h2>\n");
    write_forms(page);
    page_send(page, 200);
}

void page_query(struct exchange *exchange)
{
    struct petition petition;
    struct error error;
    if (!read_petition(exchange, &petition, &error)) {
        const bool asked =
            exchange_parameter(exchange, "name") || exchange_parameter(exchange, "vendor");
        send_forms(exchange, asked ? error.message : NULL);
        return;
    }
    struct page page;
    page_begin(&page, exchange, name_of(&petition.identity));
    write_adapter(&page, &petition.identity);
    send_with_forms(&page);
}

void page_describe(struct exchange *exchange)
{
    static const char field[] = "text=";
    struct service *service = exchange->service;
    const char *text = exchange->body ? exchange->body : "";
    const size_t skipped =
        exchange->length >= strlen(field) && memcmp(text, field, strlen(field)) == 0 ? strlen(field)
                                                                                     : 0;
    struct description *description = arena_alloc(&exchange->arena, 1, sizeof *description);
    struct error error;
    uv_sem_wait(&service->parsers);
    const bool ok = describe_parse(text + skipped, exchange->length - skipped, description,
                                   &exchange->arena, &error);
    uv_sem_post(&service->parsers);
    if (!ok) {
        send_forms(exchange, error.message);
        return;
    }
    struct page page;
    page_begin(&page, exchange, name_of(&description->adapters->identity));
    if (description->count > 1)
        html_print(&page.html, "<p class=\"notice\">The text describes %zu adapters. %s</p>\n",
                   description->count,
                   description->count > MOST_ADAPTERS ? "Only the first few are shown."
                                                      : "Each has its own answers below.");
    for (size_t i = 0; i < MINIMUM(description->count, MOST_ADAPTERS); i++)
        write_adapter(&page, &description->adapters[i].identity);
    send_with_forms(&page);
}
