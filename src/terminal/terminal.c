#include "terminal/terminal.h"

#include "terminal/escape.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { LOG_WIDTH = 100, MIN_WIDTH = 20, MAX_WIDTH = 120, MAX_PRINT_BYTES = 2048 };

static int window_width(int descriptor)
{
    int width = 0, height;
    uv_loop_t loop;
    uv_tty_t tty;
    if (uv_loop_init(&loop) != 0)
        return 0;
    /* libuv may reopen a terminal in place of the descriptor that it is given, and make it
     * non-blocking, which stdio cannot cope with. */
    if (uv_tty_init(&loop, &tty, descriptor, 0) == 0) {
        uv_tty_get_winsize(&tty, &width, &height);
        uv_stream_set_blocking((uv_stream_t *)&tty, 1);
        uv_close((uv_handle_t *)&tty, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&loop);
    return width;
}

struct terminal terminal_for(FILE *stream)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    struct terminal terminal = {.stream = stream, .width = LOG_WIDTH};
    if (uv_guess_handle(fileno(stream)) != UV_TTY)
        return terminal;
    terminal.interactive = !kind || strcmp(kind, "dumb") != 0;
    terminal.colour = terminal.interactive && !(no_colour && *no_colour);
    const int width = window_width(fileno(stream));
    terminal.width = width ? CLAMP(width, MIN_WIDTH, MAX_WIDTH) : 80;
    return terminal;
}

/* Returns the columns that the text takes, and prints it unless `stream` is null. */
static int put_safely(FILE *stream, const char *text, size_t length)
{
    int columns = 0;
    size_t printed = 0;
    for (size_t i = 0; i < length;) {
        const size_t size = escape_plain_length(text, i, length);
        if (size) {
            columns++;
            i += size;
            continue;
        }
        if (stream) {
            fwrite(text + printed, 1, i - printed, stream);
            fprintf(stream, "\\x%02x", (unsigned char)text[i]);
        }
        columns += 4;
        printed = ++i;
    }
    if (stream)
        fwrite(text + printed, 1, length - printed, stream);
    return columns;
}

static int put_styled(const struct terminal *terminal, enum style style, const char *text,
                      size_t length)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",    [STYLE_GOOD] = "\033[32m",
        [STYLE_BAD] = "\033[1;31m", [STYLE_DOUBT] = "\033[33m",
    };
    const bool styled = terminal->colour && style != STYLE_PLAIN;
    if (styled)
        fputs(codes[style], terminal->stream);
    const int columns = put_safely(terminal->stream, text, length);
    if (styled)
        fputs("\033[0m", terminal->stream);
    return columns;
}

int terminal_print(const struct terminal *terminal, enum style style, const char *format, ...)
{
    char text[MAX_PRINT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return put_styled(terminal, style, text, strlen(text));
}

void terminal_cell(const struct terminal *terminal, enum style style, int width, const char *text)
{
    const int used = put_styled(terminal, style, text, strlen(text));
    fprintf(terminal->stream, "%*s", MAXIMUM(width - used, 1), "");
}

/* The bytes of the first line of `text`: whole words, and at least one. */
static size_t fitting_length(const char *text, int room)
{
    size_t length = 0;
    while (text[length]) {
        size_t word = strspn(text + length, " ");
        word += strcspn(text + length + word, " ");
        room -= put_safely(NULL, text + length, word);
        if (room < 0 && length)
            break;
        length += word;
    }
    return length;
}

void terminal_wrap(const struct terminal *terminal, enum style style, int indent, const char *text)
{
    for (;;) {
        const size_t length = fitting_length(text, MAXIMUM(terminal->width - indent, MIN_WIDTH));
        put_styled(terminal, style, text, length);
        terminal_end_line(terminal);
        text += length;
        text += strspn(text, " ");
        if (!*text)
            return;
        fprintf(terminal->stream, "%*s", indent, "");
    }
}

void terminal_paragraph(const struct terminal *terminal, enum style style, int indent,
                        const char *text)
{
    fprintf(terminal->stream, "%*s", indent, "");
    terminal_wrap(terminal, style, indent, text);
}

void terminal_lines(const struct terminal *terminal, enum style style, int indent, const char *text)
{
    struct arena arena = {0};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        terminal_paragraph(terminal, style, indent,
                           arena_format(&arena, "%.*s", (int)length, text));
        text += length + (text[length] == '\n');
    }
    arena_finish(&arena);
}

void terminal_heading(const struct terminal *terminal, const char *text)
{
    terminal_end_line(terminal);
    put_styled(terminal, STYLE_BOLD, text, strlen(text));
    terminal_end_line(terminal);
}

void terminal_end_line(const struct terminal *terminal)
{
    fputc('\n', terminal->stream);
    if (terminal->interactive) /* Windows does not buffer by lines. */
        fflush(terminal->stream);
}

void terminal_line(FILE *stream, const char *text, size_t length)
{
    put_safely(stream, text, length);
    fputc('\n', stream);
    fflush(stream);
}

void terminal_message(const char *format, ...)
{
    char text[MAX_PRINT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs("gputraits: ", stderr);
    terminal_line(stderr, text, strlen(text));
}
