/* The first page, and the search that it offers. */
#include "advice/typed.h"
#include "report/browser.h"
#include "report/names.h"
#include "server/pages/answers.h"
#include "server/pages/files.h"
#include "server/pages/manual.h"
#include "server/pages/releases.h"
#include "server/pool/terms.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_SIZE = 25 };

struct listing {
    struct page page;
    const char *sought;
    struct terms terms;
    struct name_list apis; /* the APIs under which the search has found a run */
    /* While a second device is being chosen to compare with: */
    const struct excerpt_device *partner;
    const struct excerpt_release *partner_release;
};

static void write_form(struct listing *listing)
{
    struct html *html = &listing->page.html;
    html_print(html, "<form action=\"./\" role=\"search\">");
    if (listing->partner)
        html_print(html,
                   "<input type=\"hidden\" name=\"with\" value=\"%s\"><input type=\"hidden\" "
                   "name=\"version\" value=\"%s\">",
                   listing->partner->id, release_version(listing->partner_release, &html->arena));
    html_print(html,
               "<input type=\"search\" name=\"q\" value=\"%s\" aria-label=\"Search\" "
               "placeholder=\"RTX 4090, radv 25.0.7 or 10de:2330\"><button>Search</button>",
               listing->sought);
    if (!listing->partner)
        html_print(html, "<a href=\"query\">or paste a description</a>");
    html_print(html, "</form>\n");
}

static const char *partner_parameters(struct listing *listing, const char *id_parameter,
                                      const char *version_parameter)
{
    return listing->partner ? release_parameters(&listing->page, id_parameter, listing->partner->id,
                                                 version_parameter, listing->partner_release)
                            : "";
}

static void write_device(struct listing *listing, const struct excerpt_device *device)
{
    struct page *page = &listing->page;
    struct html *html = &page->html;
    const struct excerpt_release *release = excerpt_foremost(device);
    struct pooled foremost = excerpt_identify(release, &html->arena);
    if (identity_is_from_browser(&foremost.identity))
        foremost = excerpt_pool(release, NULL, &html->arena);
    name_list_add(&listing->apis, foremost.identity.api, &html->arena);
    begin_release_row(page, device->id, release, &foremost.identity);
    html_print(html, "<small>%zu report%s", device->ballot_count,
               device->ballot_count == 1 ? "" : "s");
    if (device->release_count > 1)
        html_print(html, " of %zu driver versions", device->release_count);
    html_print(html, "</small>");
    if (listing->partner)
        html_print(html, "<a class=\"button\" href=\"compare?%s&amp;%s\">Compare</a>",
                   partner_parameters(listing, "a", "a_version"),
                   release_parameters(page, "b", device->id, "b_version", release));
    answers_write_row(page, &foremost);
}

static void write_devices(struct listing *listing, const struct excerpt *found,
                          struct paging paging)
{
    struct page *page = &listing->page;
    struct html *html = &page->html;
    html_print(html, "<section id=\"devices\"><h2>Devices in this repository (%zu)</h2>\n",
               found->total);
    answers_begin_table(html, "Device and driver");
    for (size_t i = 0; i < found->device_count; i++)
        write_device(listing, &found->devices[i]);
    answers_end_table(html);
    page_write_pager(page, paging, found->total, "devices",
                     arena_format(&html->arena, "./?%s%s",
                                  partner_parameters(listing, "with", "version"),
                                  page_parameter(page, "q", listing->sought)),
                     "devices");
    html_print(html, "</section>\n");
}

/* Like write_inferences() and write_rules(), it gives the number of rows that it wrote. */
static size_t write_builtin_runs(struct listing *listing, const struct knowledge *builtin)
{
    struct html *html = &listing->page.html;
    size_t shown = 0;
    for (size_t i = 0; i < builtin->record_count; i++) {
        const struct record *record = &builtin->records[i];
        const struct identity *identity = &record->particulars->identity;
        if (!terms_fit_device(&listing->terms, terms_device_text(&record->key, &html->arena)) ||
            !terms_fit_version(&listing->terms, identity))
            continue;
        if (!shown++) {
            html_print(html, "<section id=\"builtin\"><h2>Runs built into gputraits</h2>\n");
            answers_begin_table(html, "Device and driver");
        }
        name_list_add(&listing->apis, identity->api, &html->arena);
        begin_identity_row(&listing->page, identity);
        answers_write_row(&listing->page, &(struct pooled){.identity = *identity});
    }
    if (shown) {
        answers_end_table(html);
        html_print(html, "</section>\n");
    }
    return shown;
}

/* Drivers write "RTX 4090" where people write "rtx4090", but both write "M1" and "H100". */
static const char *spaced_name(const char *typed, struct arena *arena)
{
    char *name = arena_alloc(arena, 2, strlen(typed) + 1), *end = name;
    for (size_t letters = 0; *typed; typed++) {
        if (letters > 1 && isdigit((unsigned char)*typed))
            *end++ = ' ';
        letters = isalpha((unsigned char)*typed) ? letters + 1 : 0;
        *end++ = *typed;
    }
    return name;
}

/* The search as a pair of hexadecimal IDs, or else as a name. */
static struct identity identity_sought(const char *sought, struct arena *arena)
{
    char *device = arena_prefix(arena, typed_text(sought, arena), KEY_MAX_TEXT);
    const char *name = spaced_name(device, arena), *vendor = strsep(&device, ":");
    struct identity identity = {0};
    const struct typed_identity ids = {.prefix = "", .vendor = vendor, .device = device};
    if (device && typed_identity_apply(&ids, &identity, arena, &(struct error){0}))
        return identity;
    return (struct identity){.name = name};
}

/*
 * Some evidence is about a whole API, so it would match any text that was typed. A row therefore
 * needs a rule, a run, or an outlook for a known architecture under an API that suits it: not D3D12
 * for Apple, and not Metal for the others.
 */
static bool is_worth_a_row(const struct consultation *consultation, const char *api)
{
    for (size_t i = 0; i < consultation->reply_count; i++) {
        const struct decision *decision = &consultation->replies[i].decision;
        const struct architecture *kind =
            decision->candidate ? decision->candidate->architecture : NULL;
        if (decision->rule || decision->release)
            return true;
        if (kind && decision->basis &&
            strcmp(api, architecture_has_vendor(kind, VENDOR_APPLE) ? "d3d12" : "metal") != 0)
            return true;
    }
    return false;
}

static size_t write_inferences(struct listing *listing)
{
    static const char *const apis[] = {"metal", "vulkan", "d3d12", "webgpu"};
    struct html *html = &listing->page.html;
    struct identity identity = identity_sought(listing->sought, &html->arena);
    size_t shown = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(apis); i++) {
        if (name_index(listing->apis.names, listing->apis.count, apis[i]) >= 0)
            continue;
        struct consultation consultation;
        identity.api = apis[i];
        answers_consult(&listing->page, &identity, &consultation);
        if (is_worth_a_row(&consultation, apis[i])) {
            if (!shown++) {
                html_print(html, "<section id=\"inferred\"><h2>What rules and published evidence "
                                 "say</h2>\n<p class=\"dim\">Each row is for one API, if the GPU "
                                 "has it. Follow a row for its reasons and sources.</p>\n");
                answers_begin_table(html, "Adapter and API");
            }
            begin_identity_row(&listing->page, &identity);
            answers_write_cells(html, &(struct pooled){.identity = identity}, &consultation, NULL);
        }
        consultation_finish(&consultation);
    }
    if (shown) {
        answers_end_table(html);
        html_print(html, "</section>\n");
    }
    return shown;
}

static size_t write_rules(struct listing *listing, const struct knowledge *builtin)
{
    struct html *html = &listing->page.html;
    size_t shown = 0;
    for (size_t i = 0; listing->terms.words.count && i < builtin->rules.count; i++) {
        const struct rule *rule = &builtin->rules.rules[i];
        if (rule->kind != RULE_ADVISORY ||
            !terms_fit_device(&listing->terms, terms_device_text(&rule->when, &html->arena)))
            continue;
        if (!shown++)
            html_print(html, "<h2>Known faults</h2>\n<ul class=\"cards rules\">\n");
        write_rule(html, rule);
    }
    if (shown)
        html_print(html, "</ul>\n");
    return shown;
}

static void write_key(struct html *html)
{
    html_print(html, "<h2 id=\"key\">How to read the tables</h2>\n<div class=\"cards findings\">"
                     "<section class=\"card\"><h3>The columns</h3><dl class=\"terms\">\n");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        html_print(html, "<dt><a href=\"advice?name=%s\">%s</a><dd>%s\n", advice->name,
                   advice->name, advice->question);
    html_print(html, "</dl></section>\n<section class=\"card\"><h3>The answers</h3>");
    html_embedded(html, file_text("answers.html"));
    html_print(html, "<p>The manual has ");
    manual_link(html, MANUAL_QUERYING, "the whole policy");
    html_print(html, ".</section></div>\n");
}

static void write_heading(struct listing *listing)
{
    struct html *html = &listing->page.html;
    if (listing->partner) {
        html_print(html, "<h1>Compare <bdi>%s</bdi> %s with…</h1>\n",
                   excerpt_identify(listing->partner_release, &html->arena).identity.name,
                   release_version(listing->partner_release, &html->arena));
    } else if (listing->sought) {
        html_print(html, "<h1>Search</h1>\n");
    } else {
        html_embedded(html, file_text("welcome.html"));
    }
    write_form(listing);
    if (!listing->partner && !listing->sought)
        page_invite(&listing->page, "Anyone can add a GPU, and it takes seconds.");
}

static void write_page(struct listing *listing, const struct excerpt *found, struct paging paging)
{
    struct page *page = &listing->page;
    const struct service *service = page->exchange->service;
    const struct knowledge *builtin = adviser_builtin(service->adviser, NULL);
    write_heading(listing);
    size_t runs = found->total, others = 0;
    if (found->total)
        write_devices(listing, found, paging);
    if (!listing->partner && !paging.first) {
        runs += write_builtin_runs(listing, builtin);
        others = listing->sought ? write_inferences(listing) + write_rules(listing, builtin) : 0;
    }
    if (!runs)
        page_invite(page, others
                              ? "No run of this GPU is known. If you have one, you can add it."
                              : "Nothing is known that matches. Try fewer words, or add your GPU.");
    if (runs || others)
        write_key(&page->html);
}

void page_home(struct exchange *exchange)
{
    struct listing listing = {.sought = exchange_parameter(exchange, "q")};
    listing.terms = terms_read(listing.sought, &exchange->arena);
    const struct paging paging = page_paging(exchange, PAGE_SIZE);
    const struct search search = {
        .words = listing.sought, .skip = paging.first, .limit = paging.size, .counts = true};
    struct excerpt found, partner = {0};
    if (exchange_parameter(exchange, "with")) {
        listing.partner_release = release_find(exchange, "with", "version", &partner);
        if (!listing.partner_release)
            return;
        listing.partner = partner.devices;
    }
    if (service_excerpt(exchange, &search, &found)) {
        page_begin(&listing.page, exchange, "Devices");
        write_page(&listing, &found, paging);
        page_send(&listing.page, 200);
    }
    excerpt_finish(&found);
    excerpt_finish(&partner);
}
