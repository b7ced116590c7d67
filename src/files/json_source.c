#include "files/json_source.h"

#include "base/alloc.h"
#include "text/json_read.h"
#include "text/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Room for a log's prefix, a word or a colour code. */
enum { LOOKAHEAD_BYTES = 4 * PASTE_MAX_PREFIX };

static const char ends_early[] = "the JSON ends early; was it cut short?";

void json_source_init(struct json_source *source, FILE *stream, size_t limit,
                      enum json_origin origin, struct error *error)
{
    error->code = ERROR_NONE;
    *source = (struct json_source){
        .line = 1, .file.stream = stream, .limit = limit, .origin = origin, .error = error};
}

void json_source_finish(struct json_source *source)
{
    free(source->file.text);
}

static bool fail(struct json_source *source, const char *problem)
{
    if (!source->error->code)
        error_set(source->error, ERROR_INPUT, "line %zu: %s", source->line, problem);
    return false;
}

static char *text_at(const struct json_source *source, size_t at)
{
    return source->file.text + source->file.start + at;
}

static void read_more(struct json_source *source)
{
    struct text_file *file = &source->file;
    if (text_file_read_more(file, source->error) &&
        text_file_check_size(source->at, source->limit, source->error))
        return;
    file->ended = true;
    file->end = file->start + MINIMUM(source->at, file->end - file->start);
    file->text[file->end] = '\0';
}

/* The text that comes next, which is empty only at the end or where no more can be read. */
static inline char *ahead(struct json_source *source)
{
    const struct text_file *file = &source->file;
    if (file->end - file->start - source->at < LOOKAHEAD_BYTES && !file->ended)
        read_more(source);
    return text_at(source, source->at);
}

static void forget_passed(struct json_source *source)
{
    source->file.start += source->at;
    source->at = 0;
}

static void blank_out(struct json_source *source, size_t length)
{
    memset(text_at(source, source->at), ' ', length);
    source->at += length;
}

static bool ends_line(char letter)
{
    return !letter || letter == '\n' || letter == '\r';
}

/* "#" before a digit is not a comment, since Docker's log lines start with "#8" and the like. */
static bool starts_comment(const char *text)
{
    return text[0] == '/' ? text[1] == '/' || text[1] == '*'
                          : text[0] == '#' && !isdigit((unsigned char)text[1]);
}

static void pass_comment(struct json_source *source)
{
    const char *text = ahead(source);
    if (text[0] != '/' || text[1] != '*') {
        while (!ends_line(*ahead(source)))
            blank_out(source, 1);
        return;
    }
    blank_out(source, 2);
    const size_t line = source->line;
    for (char *next; *(next = ahead(source)); source->at++) {
        if (strncmp(next, "*/", 2) == 0) {
            blank_out(source, 2);
            return;
        }
        source->line += *next == '\n';
        *next = *next == '\n' ? '\n' : ' ';
    }
    source->line = line;
    fail(source, "a comment has no end");
}

/* Moves to the next byte that means something, and gives it; zero at the end. */
static char peek(struct json_source *source)
{
    for (;;) {
        const char *text = ahead(source);
        size_t length;
        if (*text == ' ') {
            source->at += strspn(text, " ");
        } else if (*text == '\n' || *text == '\r') {
            source->line += *text == '\n';
            source->at++;
            if (source->prefix_length)
                blank_out(source, paste_prefix_length(ahead(source), source->prefix,
                                                      &source->prefix_length));
        } else if (starts_comment(text)) {
            pass_comment(source);
        } else if ((*text < ' ' || *text > '~') && (length = paste_blank_length(text))) {
            blank_out(source, length);
        } else {
            return *text;
        }
    }
}

/* A string that a straight quote opens may hold curly ones. */
static void pass_string(struct json_source *source, size_t opening)
{
    const bool curly = opening > 1;
    if (curly) {
        blank_out(source, opening - 1);
        *ahead(source) = '"';
    }
    for (source->at++;;) {
        const size_t plain = strcspn(ahead(source), curly ? "\"\\\n\r\xe2" : "\"\\\n\r");
        source->at += plain;
        char *text = ahead(source);
        const size_t closing = *text == '"' ? 1 : curly ? paste_quote_length(text) : 0;
        if (closing) {
            *text = '"';
            source->at++;
            blank_out(source, closing - 1);
            return;
        }
        if (ends_line(*text)) {
            fail(source, *text ? "a string does not end on its line; the line was wrapped or cut "
                                 "short, or its last quote is missing or curly"
                               : ends_early);
            return;
        }
        source->at += *text == '\\' && !ends_line(text[1]) ? 2 : 1;
    }
}

static void lower_case(char *text, const char *end)
{
    for (; text < end; text++)
        *text = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
}

static void pass_word(struct json_source *source)
{
    char *text = ahead(source), *end = text;
    while (isalnum((unsigned char)*end) || *end == '.' || *end == '-' || *end == '+')
        end++;
    source->at += (size_t)(end - text);
    if (isdigit((unsigned char)*text) || *text == '-')
        return;
    lower_case(text, end);
    uint32_t code_point;
    if (!text_character(text, SIZE_MAX, &code_point))
        fail(source, "not UTF-8; save the file as UTF-8");
    else if (!*end)
        fail(source, ends_early);
    else if (strncmp(text, "true", 4) != 0 && strncmp(text, "false", 5) != 0 &&
             strncmp(text, "null", 4) != 0)
        fail(source, "not valid JSON: a word lacks its double quotes, or a log's text is mixed "
                     "into the JSON");
}

const char *json_source_take(struct json_source *source, size_t *length)
{
    forget_passed(source);
    size_t depth = 0, last = 0;
    bool after_value = false;
    do {
        const char mark = peek(source);
        const size_t start = source->at;
        const bool opens = mark == '{' || mark == '[', closes = mark == '}' || mark == ']';
        const bool parts = mark == ',' || mark == ':';
        if (!mark) {
            fail(source, ends_early);
        } else if (opens || closes || parts) {
            if (closes && *text_at(source, last) == ',')
                *text_at(source, last) = ' ';
            if (mark == ':' && source->origin == JSON_TYPED)
                lower_case(text_at(source, last), text_at(source, start));
            depth = depth + opens - closes;
            source->at++;
        } else {
            const size_t quote = mark == '"' ? 1 : paste_quote_length(ahead(source));
            if (quote)
                pass_string(source, quote);
            else
                pass_word(source);
        }
        if (after_value && (opens || mark == '"'))
            fail(source, "not valid JSON: expected a comma or a colon before this");
        if (depth > JSON_MAX_DEPTH)
            fail(source, "nested too deeply");
        after_value = closes || mark == '"';
        last = start;
    } while (depth && !source->error->code);
    *length = source->at;
    return !source->error->code && text_file_check_size(*length, source->limit, source->error)
               ? text_at(source, 0)
               : NULL;
}

/* In a file that a person typed, a key with the wrong quotes or none must not pass for prose. */
static bool starts_key(const char *text, enum json_origin origin)
{
    const char *end = text;
    while (isalpha((unsigned char)*end) || *end == '_')
        end++;
    return paste_quote_length(text) ||
           (origin == JSON_TYPED && (*text == '\'' || (end > text && *end == ':')));
}

/* A bracket opens JSON if it ends its line, or a key or an object follows it. Logs and prose hold
 * other brackets: "[1/14]", "args: []". At the start of a line, any JSON may follow it. */
static bool opens_value(const char *text, bool starts_line, enum json_origin origin)
{
    if (*text != '{' && *text != '[')
        return false;
    const char *next = paste_skip_blanks(text + 1);
    if (ends_line(*next) || (starts_comment(next) && (*next == '/' || starts_line)))
        return true;
    if (*text == '{')
        return starts_key(next, origin) || (starts_line && strchr("}'", *next));
    return *next == '{' || (starts_line && (strchr("]\"", *next) ||
                                            ends_line(next[strspn(next, "0123456789, ]")])));
}

/* Passes over other text. What stands before the value on its line may be a log's prefix. */
static bool find_opening(struct json_source *source)
{
    source->prefix_length = 0;
    for (char mark; (mark = peek(source));) {
        if (mark == ',' || mark == '}' || mark == ']')
            return fail(source, "this lies outside the JSON; a bracket is misplaced, or the start "
                                "was cut off");
        for (const size_t first = source->at; !ends_line(*ahead(source)); source->at++) {
            if (!opens_value(text_at(source, source->at), source->at == first, source->origin))
                continue;
            source->prefix_length = MINIMUM(source->at - first, PASTE_MAX_PREFIX);
            memcpy(source->prefix, text_at(source, first), source->prefix_length);
            source->prefix[source->prefix_length] = '\0';
            return source->found_any = true;
        }
    }
    if (!source->found_any && !source->error->code)
        error_set(source->error, ERROR_INPUT, "%s, where JSON was expected",
                  source->at ? "other text" : "empty");
    return false;
}

bool json_source_find(struct json_source *source)
{
    while (!source->error->code) {
        forget_passed(source);
        if (!source->in_array) {
            if (!find_opening(source))
                return false;
            if (source->origin != JSON_REPORTS || *ahead(source) == '{')
                return true;
            source->in_array = true;
        } else if (!strchr(",]", peek(source))) {
            return fail(source, "expected a comma or ] after an object");
        }
        source->at += *ahead(source) && *ahead(source) != ']';
        const char mark = peek(source);
        if (mark != ']')
            return mark == '{' || fail(source, mark ? "expected an object" : ends_early);
        source->at++;
        source->in_array = false;
    }
    return false;
}

char *json_source_read_one(FILE *stream, size_t limit, enum json_origin origin, size_t *length,
                           struct error *error)
{
    struct json_source source;
    json_source_init(&source, stream, limit, origin, error);
    const bool found = json_source_find(&source) || fail(&source, "the array is empty");
    const size_t lines_before = source.line - 1;
    const char *text = found ? json_source_take(&source, length) : NULL;
    char *copy = NULL;
    if (text) {
        copy = memset(alloc_zeroed(lines_before + *length + 1, 1), '\n', lines_before);
        memcpy(copy + lines_before, text, *length);
        *length += lines_before;
    }
    if (json_source_find(&source))
        fail(&source, origin == JSON_REPORTS
                          ? "a second report starts here, where one report was expected"
                          : "more JSON starts here, after the end of the first");
    json_source_finish(&source);
    if (!error->code)
        return copy;
    free(copy);
    return NULL;
}
