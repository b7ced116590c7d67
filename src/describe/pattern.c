#include "describe/pattern.h"

#include <ctype.h>
#include <string.h>

/* Vulkan allows no longer name. */
enum { TEXT_MAX_BYTES = 256 };

/* Of two words that start alike, the longer comes first. */
static const struct {
    enum slot slot;
    const char *printed, *name;
} words[] = {
    {SLOT_API, "Vulkan", "vulkan"},
    {SLOT_API, "Metal", "metal"},
    {SLOT_API, "D3D12", "d3d12"},
    {SLOT_API, "d3d12", "d3d12"},
    {SLOT_API, "Direct3D 12", "d3d12"},
    {SLOT_API, "D3D11", "d3d11"},
    {SLOT_API, "OpenGLES", "gl"},
    {SLOT_API, "OpenGL", "gl"},
    {SLOT_TYPE, "integrated", "integrated"},
    {SLOT_TYPE, "Integrated GPU", "integrated"},
    {SLOT_TYPE, "dedicated", "discrete"},
    {SLOT_TYPE, "Discrete GPU", "discrete"},
    {SLOT_TYPE, "virtual", "virtual"},
    {SLOT_TYPE, "(software emulation on CPU)", "cpu"},
    {SLOT_TYPE, "CPU", "cpu"},
    {SLOT_TYPE, "Unknown GPU", NULL},
    {SLOT_OS, "Windows", "windows"},
    {SLOT_OS, "macOS", "macos"},
    {SLOT_OS, "Android", "android"},
};

static enum slot slot_of(const char *pattern)
{
    static const char letters[] = "nvcr*iVDs#ato";
    return (enum slot)(strchr(letters, pattern[1]) - letters);
}

static const char *match_word(enum slot slot, const char *at, struct match *match)
{
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
        const char *end = words[i].slot == slot ? scan_literal(at, words[i].printed) : NULL;
        if (end) {
            match->words[slot] = words[i].name;
            return end;
        }
    }
    return slot == SLOT_API ? NULL : at;
}

/* Matches as far as the next slot of text, and leaves `pattern` there. */
static const char *match_fixed(const char **pattern, const char *at, struct match *match)
{
    for (; at && **pattern; ++*pattern) {
        const char mark = **pattern;
        if (mark == ' ') {
            const bool spaced = isspace((unsigned char)*at) || isspace((unsigned char)at[-1]);
            at = spaced ? skip_spaces(at) : NULL;
        } else if (mark == '$') {
            at = strchr("\n`|", *at) ? at : NULL;
        } else if (mark != '%') {
            at += *at == '\n';
            at = *at == mark ? at + 1 : NULL;
        } else if (slot_of(*pattern) <= SLOT_OTHER_TEXT) {
            break;
        } else if (slot_of(*pattern) <= SLOT_OTHER_NUMBER) {
            struct optional_id *number = &match->numbers[slot_of((*pattern)++)];
            at = scan_number(at, &number->value);
            number->known = true;
        } else {
            at = match_word(slot_of((*pattern)++), at, match);
        }
    }
    return at;
}

/*
 * Matches a slot of text, and the fixed part after it. A %* slot may not run over `opening`, the
 * pattern's first words, or it would join the fields of two lines.
 */
static const char *match_text(struct span opening, const char **pattern, const char *start,
                              struct match *match)
{
    const enum slot slot = slot_of(*pattern);
    /* These characters are common in logs and never in a name, so they end the search. */
    const char *stops = slot == SLOT_OTHER_TEXT ? "|" : "|:[<";
    int depth = 0;
    for (const char *at = start; depth >= 0 && at - start < TEXT_MAX_BYTES; at++) {
        const char *rest = *pattern + 2;
        const bool within_space = *rest == ' ' && at > start && isspace((unsigned char)at[-1]);
        const char *end = depth || within_space ? NULL : match_fixed(&rest, at, match);
        if (end) {
            match->texts[slot] = span_trimmed((struct span){start, at});
            *pattern = rest;
            return end;
        }
        if (strchr(stops, *at) || (at[0] == '\n' && at[1] == '\n'))
            break;
        if (slot == SLOT_OTHER_TEXT &&
            strncmp(at, opening.start, (size_t)(opening.end - opening.start)) == 0)
            break;
        depth += (*at == '(') - (*at == ')');
    }
    return NULL;
}

const char *pattern_match(const char *pattern, const char *at, struct match *match)
{
    *match = (struct match){0};
    const struct span opening = {pattern, pattern + strcspn(pattern, "%")};
    at = match_fixed(&pattern, at, match);
    while (at && *pattern)
        at = match_text(opening, &pattern, at, match);
    return at;
}
