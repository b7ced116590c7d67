/* The lists of advice and of traits, and each one's page. */
#include "report/names.h"
#include "server/pages/manual.h"
#include "server/pages/releases.h"
#include "server/pages/survey.h"

static void list_advice(struct exchange *exchange)
{
    struct page page;
    struct html *html = &page.html;
    page_begin(&page, exchange, "Advice");
    html_print(html, "<h1>Advice</h1>\n<p class=\"dim\">Each advice answers one question that you "
                     "face when you write a kernel. Its page shows the tests behind it, and where "
                     "it fails.</p>\n<div class=\"cards\">\n");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        html_print(html,
                   "<section class=\"card\"><h3><a href=\"advice?name=%s\">%s</a></h3><code>%s"
                   "</code><p><small>A yes covers %s.</small></section>\n",
                   advice->name, advice->question, advice->name, advice->covers);
    html_print(html, "</div>\n");
    page_send(&page, 200);
}

static void write_meaning(struct html *html, const struct trait_declaration *declared)
{
    html_print(html, "<dt><a href=\"trait?name=%s\">%s</a><dd>%s\n", declared->name, declared->name,
               declared->meaning);
}

void page_traits(struct exchange *exchange)
{
    struct page page;
    struct html *html = &page.html;
    page_begin(&page, exchange, "Traits");
    html_print(html,
               "<h1>Traits</h1>\n<p class=\"dim\">A trait is the result of one test: a verdict "
               "or a figure. Its page shows where it fails, or how devices rank.</p>\n"
               "<div class=\"stack\">\n");
    const struct family *family;
    for (size_t i = 0; (family = catalogue_at(i)); i++) {
        html_print(html, "<section class=\"card\">");
        html_family(html, family);
        html_print(html, "<dl class=\"terms\">\n");
        for (size_t t = 0; t < family->trait_count; t++)
            write_meaning(html, &family->traits[t]);
        html_print(html, "</dl></section>\n");
    }
    html_print(html, "</div>\n");
    page_send(&page, 200);
}

static void introduce_advice(struct html *html, const struct advice *advice)
{
    html_print(html, "<h1>%s</h1>\n<p class=\"lead\">%s</p>\n<p>A yes covers %s. The manual says ",
               advice->name, advice->question, advice->covers);
    manual_link(html, MANUAL_ADVICE, "more about what each answer covers");
    html_print(html, ".</p>\n<h2>The tests that it rests on</h2>\n<div class=\"card\">A yes needs "
                     "all of these to pass, and a failure of any is a no."
                     "<dl class=\"terms\" id=\"needs\">\n");
    for (const char *const *need = advice->needs; *need; need++)
        write_meaning(html, catalogue_trait(*need));
    html_print(html, "</dl></div>\n");
    if (!*advice->wgsl_needs)
        return;
    html_print(
        html,
        "<p>Under a runtime such as wgpu or a browser, kernels are in WGSL, and a yes needs ");
    for (const char *const *need = advice->wgsl_needs; *need; need++) {
        write_trait_link(html, *need);
        html_print(html, need[1] ? ", " : " instead.</p>\n");
    }
}

static void introduce_trait(struct html *html, const struct trait_declaration *declared)
{
    html_print(html, "<h1>%s</h1>\n<p class=\"lead\">%s</p>\n<p>%s The manual says ",
               declared->name, declared->meaning, declared->caveat);
    manual_link_family(html, catalogue_family_of(declared->name), "how it is tested");
    size_t users = 0;
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        if (name_index(advice->needs, ARRAY_LENGTH(advice->needs), declared->name) >= 0 ||
            name_index(advice->wgsl_needs, ARRAY_LENGTH(advice->wgsl_needs), declared->name) >= 0)
            html_print(html, "%s<a href=\"advice?name=%s\">%s</a>",
                       users++ ? ", " : ". It is needed by ", advice->name, advice->name);
    html_print(html, ".</p>\n");
}

/* Either kind of name is taken on either path, since a visitor need not know which it is. */
static void send_subject(struct exchange *exchange, const char *name)
{
    const struct advice *advice = advice_named(name);
    const char *const alone[] = {name, NULL};
    const struct subject subject = {
        .name = name,
        .declared = catalogue_trait(name),
        .traits = {advice ? advice_needs(advice, false) : alone,
                   advice ? advice_needs(advice, true) : alone},
    };
    if (!advice && !subject.declared) {
        page_send_missing(exchange, "advice or trait");
        return;
    }
    struct service *service = exchange->service;
    struct excerpt excerpt;
    pthread_mutex_lock(&service->whole_lock);
    if (service_excerpt(exchange, &(struct search){0}, &excerpt)) {
        struct page page;
        page_begin(&page, exchange, name);
        if (advice)
            introduce_advice(&page.html, advice);
        else
            introduce_trait(&page.html, subject.declared);
        write_survey(&page, &subject, &excerpt);
        if (advice || subject.declared->better == BETTER_HOLDS)
            write_builtin_failures(&page, &subject);
        page_send(&page, 200);
    }
    excerpt_finish(&excerpt);
    pthread_mutex_unlock(&service->whole_lock);
}

void page_advice(struct exchange *exchange)
{
    const char *name = exchange_parameter(exchange, "name");
    if (name)
        send_subject(exchange, name);
    else
        list_advice(exchange);
}

void page_trait(struct exchange *exchange)
{
    const char *name = exchange_parameter(exchange, "name");
    send_subject(exchange, name ? name : "");
}
