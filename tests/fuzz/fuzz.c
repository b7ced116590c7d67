#include "fuzz.h"

#include "text/json_read.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_one((const char *)data, size);
    return 0;
}

void fuzz_fail(const char *file, int line, const char *condition, const char *evidence)
{
    fprintf(stderr, "%s:%d: expected %s\n%.4000s\n", file, line, condition,
            evidence ? evidence : "");
    abort();
}

bool accepted(bool ok, const struct error *error)
{
    EXPECT(ok || (error->code == ERROR_INPUT && *error->message), error->message);
    return ok;
}

void expect_same(const char *one, const char *other)
{
    enum { CONTEXT = 80 };
    size_t same = 0;
    while (one[same] && one[same] == other[same])
        same++;
    if (one[same] == other[same])
        return;
    const size_t start = same - MINIMUM(same, CONTEXT);
    fprintf(stderr, "these differ:\n%.240s\n%.240s\n", one + start, other + start);
    abort();
}

struct piece piece_take(struct piece *rest, char separator)
{
    const char *end = memchr(rest->text, separator, rest->length);
    const struct piece piece = {rest->text, end ? (size_t)(end - rest->text) : rest->length};
    rest->text += piece.length + (end != NULL);
    rest->length -= piece.length + (end != NULL);
    return piece;
}

char *piece_string(struct piece piece, struct arena *arena)
{
    return memcpy(arena_alloc(arena, piece.length + 1, 1), piece.text, piece.length);
}

uint32_t piece_hash(struct piece piece)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < piece.length; i++)
        hash = hash * 31 + (unsigned char)piece.text[i];
    return hash;
}

void expect_form(const char *text, size_t length, enum form form)
{
    for (size_t i = 0; i < length; i++) {
        if ((text[i] >= ' ' && text[i] <= '~') || text[i] == '\n' ||
            (text[i] == '\r' && i + 1 < length && text[i + 1] == '\n'))
            continue;
        uint32_t code_point;
        const size_t size = text_character(text + i, length - i, &code_point);
        /* JSON is for programs, so it keeps the marks that only reorder a line. */
        EXPECT(size && (!text_is_command(code_point) || (form == FORM_JSON && size > 2)),
               text + i - MINIMUM(i, 80));
        i += size - 1;
    }
    if (form == FORM_MARKUP)
        EXPECT(!strstr(text, "<injected"), strstr(text, "<injected"));
    if (form == FORM_JSON) {
        struct arena arena = {0};
        struct error error;
        EXPECT(json_parse_in(&arena, text, length, &error), error.message);
        arena_finish(&arena);
    }
}

static struct {
    FILE *stream;
    char *text;
    size_t length;
} captured;

FILE *capture(void)
{
    if (!captured.stream)
        captured.stream = open_memstream(&captured.text, &captured.length);
    return captured.stream;
}

void capture_check(enum form form)
{
    fputc('\0', captured.stream);
    fflush(captured.stream);
    expect_form(captured.text, captured.length - 1, form);
    rewind(captured.stream);
}
