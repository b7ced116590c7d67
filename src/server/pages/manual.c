/* The manual's Markdown, as pages. Each is served under its path in the source tree, so the links
 * between them work as they are written. */
#include "server/pages/manual.h"

#include "server/pages/files.h"
#include "server/pages/frame.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A page is found by its name, in whichever folder it is. */
static void link_page(struct html *html, const char *name, const char *text)
{
    const char *end = arena_format(&html->arena, "/%s.md", name);
    size_t index = 0;
    while (file_at(index) && !ends_with(file_at(index)->path, end))
        index++;
    if (file_at(index))
        html_print(html, "<a href=\"%s\">%s</a>", file_at(index)->path, text);
    else /* The test of the site's links then names it. */
        html_print(html, "<a href=\"manual%s\">%s</a>", end, text);
}

void manual_link(struct html *html, enum manual_topic topic, const char *text)
{
    static const char *const names[] = {
        [MANUAL_INSTALLING] = "installing", [MANUAL_ADVICE] = "advice",
        [MANUAL_QUERYING] = "query",        [MANUAL_DESCRIPTIONS] = "descriptions",
        [MANUAL_TABLES] = "tables",         [MANUAL_REPOSITORIES] = "repository",
        [MANUAL_SAFETY] = "safety",         [MANUAL_BROWSER] = "browser",
    };
    link_page(html, names[topic], text);
}

void manual_link_family(struct html *html, const struct family *family, const char *text)
{
    const char *heading = arena_format(&html->arena, "\n## %s\n", family->name);
    for (size_t index = 0; file_at(index); index++) {
        const struct file *file = file_at(index);
        if (strstr(file->path, "/probes/") &&
            memmem(file->bytes, file->size, heading, strlen(heading)))
            html_print(html, "<a href=\"%s#%s\">%s</a>", file->path, family->name, text);
    }
}

static const char *heading_text(cmark_node *heading, struct arena *arena)
{
    const char *text = "";
    cmark_iter *walk = cmark_iter_new(heading);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        const char *literal = cmark_node_get_literal(cmark_iter_get_node(walk));
        text = literal ? arena_format(arena, "%s%s", text, literal) : text;
    }
    cmark_iter_free(walk);
    return text;
}

/* Gives a heading the ID that GitHub would, which the manual's links use. */
static void anchor_heading(cmark_node *heading, struct arena *arena)
{
    const char *text = heading_text(heading, arena);
    char *id = arena_string(arena, text), *end = id;
    for (; *text; text++)
        if (isalnum((unsigned char)*text) || strchr(" -_", *text))
            *end++ = (char)(*text == ' ' ? '-' : tolower((unsigned char)*text));
    *end = '\0';
    cmark_node *anchor = cmark_node_new(CMARK_NODE_CUSTOM_INLINE);
    cmark_node_set_on_enter(anchor, arena_format(arena, "<span id=\"%s\"></span>", id));
    cmark_node_prepend_child(heading, anchor);
}

static bool leads_somewhere(const char *url, const struct file *from, struct arena *arena)
{
    if (*url == '#' || strchr(url, ':'))
        return true;
    char *folder = arena_string(arena, from->path), *slash = strrchr(folder, '/');
    for (; slash; url += strlen("../"), slash = strrchr(folder, '/')) {
        *slash = '\0';
        if (strncmp(url, "../", strlen("../")) != 0)
            break;
    }
    return file_find(arena_format(arena, "%s/%.*s", folder, (int)strcspn(url, "#"), url));
}

static void keep_only_text(cmark_node *link)
{
    for (cmark_node *child; (child = cmark_node_first_child(link));)
        cmark_node_insert_before(link, child);
    cmark_node_free(link);
}

/* Links to source code, which the server does not hold, become plain text. */
static void adapt(cmark_node *document, const struct file *file, struct arena *arena)
{
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event != CMARK_EVENT_EXIT)
            continue;
        if (cmark_node_get_type(node) == CMARK_NODE_HEADING)
            anchor_heading(node, arena);
        else if (cmark_node_get_type(node) == CMARK_NODE_LINK &&
                 !leads_somewhere(cmark_node_get_url(node), file, arena))
            keep_only_text(node);
    }
    cmark_iter_free(walk);
}

/* The text is from malloc(). The library keeps its extensions in globals, hence the lock. */
static char *render(const struct file *file, const char **title, struct arena *arena)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, (const char *)file->bytes, file->size);
    cmark_node *document = cmark_parser_finish(parser), *first = cmark_node_first_child(document);
    *title =
        cmark_node_get_type(first) == CMARK_NODE_HEADING ? heading_text(first, arena) : "Manual";
    adapt(document, file, arena);
    /* The manual is our own text, and sizes its images in HTML. */
    char *markup = cmark_render_html(document, CMARK_OPT_UNSAFE, NULL);
    cmark_node_free(document);
    cmark_parser_free(parser);
    pthread_mutex_unlock(&lock);
    return markup;
}

void page_manual(struct exchange *exchange)
{
    const struct file *file = file_find(*exchange->tail ? exchange->path + 1 : MANUAL_HOME);
    if (!file || !ends_with(file->path, ".md")) {
        page_file(exchange);
        return;
    }
    const char *title;
    char *markup = render(file, &title, &exchange->arena);
    struct page page;
    page_begin(&page, exchange, title);
    html_print(&page.html, "<article class=\"prose manual\">\n");
    html_embedded(&page.html, markup);
    html_print(&page.html, "</article>\n");
    page_send(&page, 200);
    free(markup);
}
