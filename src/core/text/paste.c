#include "text/paste.h"

#include "base/macros.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/*
 * Returns the length of the character or colour code at `text`. Sets `plain` to the ordinary
 * character that it stands for, or to zero if it is invisible.
 */
static size_t read_character(const char *text, char *plain)
{
    static const struct {
        const char *text;
        char plain;
    } lookalikes[] = {
        {"\xc2\xa0", ' '},     {"\xe2\x80\xaf", ' '}, /* No-break spaces. */
        {"\xe2\x80\x9c", '"'}, {"\xe2\x80\x9d", '"'}, {"\xe2\x80\x9e", '"'},
        {"\xef\xbb\xbf", 0},   {"\xe2\x80\x8b", 0}, /* Byte order mark, zero-width space. */
    };
    *plain = *text;
    if (text[0] == '\033' && text[1] == '[') {
        *plain = 0;
        size_t length = 2;
        while (length < PASTE_MAX_PREFIX && text[length] >= '0' && text[length] <= '?')
            length++;
        return length + (isalpha((unsigned char)text[length]) != 0);
    }
    for (size_t i = 0; (unsigned char)*text >= 0xc2 && i < ARRAY_LENGTH(lookalikes); i++) {
        const size_t length = strlen(lookalikes[i].text);
        if (strncmp(text, lookalikes[i].text, length) == 0) {
            *plain = lookalikes[i].plain;
            return length;
        }
    }
    return *text != '\0';
}

size_t paste_blank_length(const char *text)
{
    char plain;
    const size_t length = read_character(text, &plain);
    return !plain || plain == ' ' || plain == '\t' ? length : 0;
}

const char *paste_skip_blanks(const char *text)
{
    for (size_t length; (length = paste_blank_length(text));)
        text += length;
    return text;
}

size_t paste_quote_length(const char *text)
{
    char plain;
    const size_t length = read_character(text, &plain);
    return plain == '"' ? length : 0;
}

size_t paste_prefix_length(const char *line, const char *prefix, size_t *length)
{
    static const char digits[] = "0123456789";
    const char *matched = line, *const start = prefix, *const end = prefix + *length;
    while (prefix < end && (prefix = paste_skip_blanks(prefix)) < end) {
        const char *at = paste_skip_blanks(matched);
        const size_t kept = strchr("\r\n", *at) ? *length : (size_t)(prefix - start);
        while (prefix < end && !paste_blank_length(prefix)) {
            if (isdigit((unsigned char)*prefix) && isdigit((unsigned char)*at)) {
                prefix += strspn(prefix, digits);
                at += strspn(at, digits);
            } else if (*prefix++ != *at++) {
                *length = kept;
                return (size_t)(matched - line);
            }
        }
        matched = at;
    }
    return (size_t)(matched - line);
}

void paste_tidy(char *text)
{
    const char *const start = text;
    char *out = text, plain;
    bool in_string = false;
    while (*text) {
        size_t length = read_character(text, &plain);
        if (plain == '\r') {
            length = strspn(text, "\r");
            length += text[length] == '\n';
            plain = '\n';
        }
        if (*text == '"' && (out == start || out[-1] != '\\'))
            in_string = !in_string;
        in_string = in_string && plain != '\n';
        if (plain == '"' && in_string) {
            memmove(out, text, length);
            out += length;
        } else if (plain) {
            *out++ = plain;
        }
        text += length;
    }
    *out = '\0';
}
