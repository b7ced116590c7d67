#include "text/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

size_t text_character(const char *text, size_t available, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    *code_point = TEXT_REPLACEMENT;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > available)
        return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

bool text_is_command(uint32_t code_point)
{
    return code_point < ' ' || (code_point >= 0x7f && code_point < 0xa0) ||
           (code_point >= 0x2028 && code_point <= 0x202e) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

size_t text_printable_length(const char *text)
{
    uint32_t code_point;
    const size_t length = text_character(text, SIZE_MAX, &code_point);
    return text_is_command(code_point) ? 0 : length;
}

size_t text_shape_length(const char *text, const char *shape)
{
    size_t length = 0;
    for (; shape[length]; length++) {
        const unsigned char byte = (unsigned char)text[length];
        if (shape[length] == '9'   ? !isdigit(byte)
            : shape[length] == 'f' ? !isxdigit(byte)
                                   : text[length] != shape[length])
            return 0;
    }
    return length;
}

static const char word_ends[] = " \t\r\n\"'`()[]{}<>,;=";

/* Names such as "GTX 660/PCIe/SSE2" and "RX 470 / 480" hold slashes too, so a path has to show
 * its root. `before` is the character before it, or zero at the start of a word. */
static bool is_path(const char *text, char before)
{
    if (before && before != ':')
        return false;
    if (isalpha((unsigned char)text[0]) && text[1] == ':')
        return text[2] == '\\' || text[2] == '/';
    if (text[0] == '\\')
        return text[1] == '\\';
    text += strspn(text, "~.") > 2 ? 0 : strspn(text, "~.");
    return text[0] == '/' && !strchr(word_ends, text[1]);
}

/* Follows a path across spaces while its next word still holds a separator. */
static size_t path_length(const char *text)
{
    size_t length = strcspn(text, word_ends);
    while (text[length] == ' ') {
        const char *next = text + length + 1;
        const size_t next_length = strcspn(next, word_ends);
        if (!memchr(next, '/', next_length) && !memchr(next, '\\', next_length))
            break;
        length += 1 + next_length;
    }
    return length;
}

/* The length of the private text at `text`, or 0. */
static size_t private_length(const char *text, char before)
{
    const size_t uuid_length = text_shape_length(text, "ffffffff-ffff-ffff-ffff-ffffffffffff");
    if (uuid_length)
        return uuid_length;
    if (is_path(text, before))
        return path_length(text);
    if (before || !isalpha((unsigned char)text[0]))
        return 0;
    /* Adreno's "V@0502.0" is a version. */
    const size_t length = strcspn(text, word_ends);
    const char *at = memchr(text, '@', length);
    return at && isalpha((unsigned char)at[1]) ? length : 0;
}

const char *text_redact(const char *text, struct arena *arena)
{
    static const char mark[] = TEXT_REDACTED;
    if (!text || !strpbrk(text, "/\\@-"))
        return text;
    /* The shortest private text, "/a", grows to the mark. */
    char *clean = arena_alloc(arena, strlen(text) + 1, sizeof mark / 2), *end = clean;
    char before = 0;
    for (const char *next = text; *next;) {
        const size_t length = private_length(next, before);
        memcpy(end, length ? mark : next, length ? sizeof mark - 1 : 1);
        end += length ? sizeof mark - 1 : 1;
        next += length ? length : 1;
        /* A mark ends a word, as it will when this text is read back. */
        before = (char)(strchr(word_ends, end[-1]) ? 0 : end[-1]);
    }
    return strcmp(clean, text) == 0 ? text : clean;
}

int name_index(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return (int)i;
    return -1;
}

const char *text_list(const char *const *names, size_t count, struct arena *arena)
{
    if (count <= 1)
        return count ? names[0] : "";
    /* By halves, so that a long list is not copied once for each name. */
    return arena_format(arena, "%s, %s", text_list(names, count / 2, arena),
                        text_list(names + count / 2, count - count / 2, arena));
}

/* Unlike tolower(), the same in every locale. */
static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

const char *text_after_any_case(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (lower_case(*text) != lower_case(*start))
            return NULL;
    return text;
}

bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}
