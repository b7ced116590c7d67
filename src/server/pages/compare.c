#include "output/words.h"
#include "server/pages/answers.h"
#include "server/pages/releases.h"

enum { SIDES = 2, MOST_VERSIONS = 200 };

static const char *const id_parameters[SIDES] = {"a", "b"};
static const char *const version_parameters[SIDES] = {"a_version", "b_version"};

struct side {
    struct excerpt excerpt;
    const struct excerpt_release *release;
};

static void write_choice(struct html *html, const struct side *side, int index, const char *name)
{
    const struct excerpt_device *device = side->excerpt.devices;
    html_print(html,
               "<input type=\"hidden\" name=\"%s\" value=\"%s\"><label><bdi>%s</bdi> "
               "<select name=\"%s\">",
               id_parameters[index], device->id, name, version_parameters[index]);
    for (size_t i = 0; i < device->release_count; i++) {
        const char *version = release_version(&device->releases[i], &html->arena);
        if (&device->releases[i] == side->release)
            html_print(html, "<option selected>%s", version);
        else if (i < MOST_VERSIONS)
            html_print(html, "<option>%s", version);
    }
    html_print(html, "</select></label>");
}

static void write_advice(struct page *page, const struct side *sides,
                         const struct pooled_column *columns)
{
    struct html *html = &page->html;
    struct consultation consultations[SIDES];
    html_print(html,
               "<section id=\"advice\"><h2>Advice</h2>\n<p class=\"dim\">A bar marks the answers "
               "that differ.</p>\n");
    answers_begin_table(html, "Device and driver");
    for (int i = 0; i < SIDES; i++)
        answers_consult(page, &columns[i].pooled.identity, &consultations[i]);
    for (int i = 0; i < SIDES; i++) {
        begin_release_row(page, sides[i].excerpt.devices->id, sides[i].release,
                          &columns[i].pooled.identity);
        answers_write_cells(html, &columns[i].pooled, &consultations[i],
                            &consultations[SIDES - 1 - i]);
    }
    for (int i = 0; i < SIDES; i++)
        consultation_finish(&consultations[i]);
    answers_end_table(html);
    html_print(html, "</section>\n");
}

static void write_page(struct exchange *exchange, const struct side *sides)
{
    struct page page;
    struct html *html = &page.html;
    struct pooled_column columns[SIDES];
    page_begin(&page, exchange, "Comparison");
    html_print(html, "<h1>Comparison</h1>\n<form action=\"compare\">");
    for (int i = 0; i < SIDES; i++) {
        columns[i].pooled = excerpt_pool(sides[i].release, NULL, &html->arena);
        const struct identity *identity = &columns[i].pooled.identity;
        columns[i].title = identity->name;
        columns[i].note = words_driver(identity, &html->arena);
        if (identity->runtime)
            columns[i].note =
                arena_format(&html->arena, "%s through %s", columns[i].note, identity->runtime);
        write_choice(html, &sides[i], i, columns[i].title);
    }
    html_print(html, "<button>Show these versions</button></form>\n");
    write_advice(&page, sides, columns);
    write_trait_sections(html, columns, SIDES);
    page_send(&page, 200);
}

void page_compare(struct exchange *exchange)
{
    struct side sides[SIDES];
    int found = 0;
    for (; found < SIDES; found++) {
        sides[found].release = release_find(exchange, id_parameters[found],
                                            version_parameters[found], &sides[found].excerpt);
        if (!sides[found].release)
            break;
    }
    if (found == SIDES)
        write_page(exchange, sides);
    while (found--)
        excerpt_finish(&sides[found].excerpt);
}
