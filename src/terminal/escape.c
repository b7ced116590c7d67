#include "terminal/escape.h"

#include "text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES_FOR_ONE = sizeof "&#123;" - 1 };

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/*
 * GitHub obeys "::error::" at the start of a line, and wrapping can put any word there. GitHub,
 * Azure and TeamCity obey the forms with "##" anywhere in a line.
 */
static bool begins_log_command(const char *text, size_t at)
{
    const char *here = text + at;
    const bool begins_word = !at || !isgraph((unsigned char)here[-1]);
    return (begins_word && begins(here, "::") && isalpha((unsigned char)here[2])) ||
           begins(here, "##[") || begins(here, "##vso[") || begins(here, "##teamcity[");
}

size_t escape_plain_length(const char *text, size_t at, size_t length)
{
    uint32_t code_point;
    const size_t size = text_character(text + at, length - at, &code_point);
    if (!size || text_is_command(code_point) || begins_log_command(text, at))
        return 0;
    return code_point == 0xfffe || code_point == 0xffff ? 0 : size; /* XML forbids these two. */
}

/* Both languages read a numeric reference as plain text. */
static const char *escape(const char *text, const char *special, struct arena *arena)
{
    const size_t length = strlen(text);
    char *escaped = arena_alloc(arena, length + 1, MOST_BYTES_FOR_ONE), *end = escaped;
    for (size_t i = 0; i < length;) {
        const size_t size = escape_plain_length(text, i, length);
        /* Within a word, as in a trait's name, an underscore marks nothing up. */
        const bool joins = text[i] == '_' && i && isalnum((unsigned char)text[i - 1]) &&
                           isalnum((unsigned char)text[i + 1]);
        if (!size) {
            end += sprintf(end, "\\x%02x", (unsigned char)text[i++]);
        } else if (strchr(special, text[i]) && !joins) {
            end += sprintf(end, "&#%d;", text[i++]);
        } else {
            memcpy(end, text + i, size);
            end += size;
            i += size;
        }
    }
    return escaped;
}

const char *escape_xml(const char *text, struct arena *arena)
{
    return escape(text, "<>&\"", arena);
}

const char *escape_markdown(const char *text, struct arena *arena)
{
    return escape(text, "<>&\\`*_~[]|#$@", arena);
}
