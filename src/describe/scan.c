#include "describe/scan.h"

#include "text/paste.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

const char *skip_spaces(const char *at)
{
    while (isspace((unsigned char)*at))
        at++;
    return at;
}

struct span span_trimmed(struct span span)
{
    while (span.start < span.end && isspace((unsigned char)*span.start))
        span.start++;
    while (span.start < span.end && isspace((unsigned char)span.end[-1]))
        span.end--;
    return span;
}

char *span_copy(struct span span, struct arena *arena)
{
    const size_t length = (size_t)(span.end - span.start);
    return arena_prefix(arena, span.start, length);
}

const char *line_start(const char *text, const char *at)
{
    for (int i = 0; i < PASTE_MAX_PREFIX && at > text && at[-1] != '\n'; i++)
        at--;
    return at;
}

const char *scan_literal(const char *at, const char *literal)
{
    for (; at && *literal; literal++) {
        if (*literal == ' ') {
            at = skip_spaces(at);
            continue;
        }
        at += *at == '\n';
        at = *at == *literal ? at + 1 : NULL;
    }
    return at;
}

const char *scan_number(const char *at, uint32_t *value)
{
    static const char digits[] = "0123456789abcdef";
    const char *hexadecimal = scan_literal(at, "0x"), *end = NULL;
    const size_t base = hexadecimal ? 16 : 10;
    uint64_t number = 0;
    for (at = hexadecimal ? hexadecimal : at; at; end = ++at) {
        at += *at == '\n';
        const char *digit = memchr(digits, tolower((unsigned char)*at), base);
        if (!digit)
            break;
        number = number * base + (uint64_t)(digit - digits);
        if (number > UINT32_MAX)
            return NULL;
    }
    *value = (uint32_t)number;
    return end;
}

static char *put_character(char *out, unsigned long code_point)
{
    if (!code_point || code_point > 0x10ffff)
        code_point = 0xfffd;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (char)(leads[more] | code_point >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (code_point >> 6 * more & 0x3f));
    return out;
}

void unescape(char *text)
{
    char *out = text;
    while (*text) {
        if (*text != '\\' || !text[1]) {
            *out++ = *text++;
        } else if (text[1] == 'u' && text[2] == '{') {
            const unsigned long code_point = strtoul(text + 3, &text, 16);
            text += *text == '}';
            out = put_character(out, code_point);
        } else {
            const char letter = text[1];
            text += 2;
            if (letter != '0')
                *out++ = (char)(letter == 'n'   ? '\n'
                                : letter == 'r' ? '\r'
                                : letter == 't' ? '\t'
                                                : letter);
        }
    }
    *out = '\0';
}
