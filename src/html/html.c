#include "html/html.h"

#include "base/append.h"
#include "text/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FLUSH_BYTES = 1 << 16 };

static const unsigned char head[] = {
#include "head.html.inc"
};

static const unsigned char style[] = {
#include "style.css.inc"
};

static void flush(struct html *html)
{
    if (!html->stream || !html->length)
        return;
    fwrite(html->text, 1, html->length, html->stream);
    html->length = 0;
}

static void append(struct html *html, const void *bytes, size_t count)
{
    if (html->length >= FLUSH_BYTES)
        flush(html);
    APPEND(html, bytes, count);
}

PRINTF_LIKE(2, 3) static void append_short(struct html *html, const char *format, ...)
{
    char text[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append(html, text, strlen(text));
}

/* The printable ASCII that needs no escape. Nearly all text is made of it, and is taken in runs. */
static const char plain_bytes[] = " !#$%()*+,-./0123456789:;=?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`"
                                  "abcdefghijklmnopqrstuvwxyz{|}~";

static void append_escaped(struct html *html, const char *text, bool keep_lines)
{
    while (text && *text) {
        const size_t plain = strspn(text, plain_bytes);
        append(html, text, plain);
        text += plain;
        if (!*text)
            return;
        const size_t size = text_printable_length(text);
        if (size > 1)
            append(html, text, size);
        else if (size || (keep_lines && *text == '\n'))
            append_short(html, "&#%d;", *text);
        else
            append_short(html, "\\x%02x", (unsigned char)*text);
        text += size ? size : 1;
    }
}

static bool take(const char **markup, const char *conversion)
{
    const size_t length = strlen(conversion);
    const bool found = strncmp(*markup, conversion, length) == 0;
    *markup += found ? length : 0;
    return found;
}

void html_print(struct html *html, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    while (*markup) {
        const size_t literal = strcspn(markup, "%");
        append(html, markup, literal);
        markup += literal;
        if (take(&markup, "%s"))
            append_escaped(html, va_arg(arguments, const char *), false);
        else if (take(&markup, "%zu"))
            append_short(html, "%zu", va_arg(arguments, size_t));
        else if (take(&markup, "%u"))
            append_short(html, "%u", va_arg(arguments, unsigned));
        else if (take(&markup, "%.1f"))
            append_short(html, "%.1f", va_arg(arguments, double));
        else if (take(&markup, "%%"))
            append(html, "%", 1);
        else
            assert(!*markup && "a conversion that html_print() lacks");
    }
    va_end(arguments);
}

void html_lines(struct html *html, const char *text)
{
    append_escaped(html, text, true);
}

void html_embedded(struct html *html, const char *markup)
{
    append(html, markup, strlen(markup));
}

void html_finish(struct html *html)
{
    flush(html);
    free(html->text);
    arena_finish(&html->arena);
    *html = (struct html){0};
}

void html_begin_page(struct html *html, const char *title, const char *allowed)
{
    append(html, head, sizeof head - 1);
    html_print(html,
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'; %s\">\n"
               "<title>%s · gputraits</title>\n<style>\n",
               allowed, title);
    append(html, style, sizeof style - 1);
    html_print(html, "</style>\n<main>\n");
}

void html_end_page(struct html *html)
{
    html_print(html, "</main>\n<footer>Written by gputraits " GPUTRAITS_VERSION ". A yes means "
                     "that the tests passed; no API guarantees it. It holds only for the API "
                     "that was tested.</footer>\n</html>\n");
}
