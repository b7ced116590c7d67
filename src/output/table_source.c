/* Fills the templates of the C and Rust tables. */
#include "output/table_output.h"
#include "output/table_page.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static const unsigned char c_template[] = {
#include "table.h.inc"
};

static const unsigned char rust_template[] = {
#include "table.rs.inc"
};

void page_begin_row(const struct page *page, const char *type, const char *format, ...)
{
    fprintf(page->stream, "    %s%c", page->is_rust ? type : "", page->is_rust ? '(' : '{');
    va_list arguments;
    va_start(arguments, format);
    vfprintf(page->stream, format, arguments);
    va_end(arguments);
}

/* Text is only ever written as a literal, never in a comment. "?" could start a trigraph. */
void page_add_text(const struct page *page, const char *text)
{
    fputs(page->is_rust ? ", b\"" : ", \"", page->stream);
    for (; *text; text++) {
        if (*text >= ' ' && *text <= '~' && !strchr("\"\\?", *text))
            fputc(*text, page->stream);
        else
            fprintf(page->stream, page->is_rust ? "\\x%02x" : "\\%03o", (unsigned char)*text);
    }
    fputc('"', page->stream);
}

void page_add_key(const struct page *page, const struct key *key)
{
    page_add_text(page, key->api);
    page_add_text(page, key->name);
    page_add_text(page, key->driver);
    page_add_text(page, key->os);
}

void page_end_row(const struct page *page)
{
    fputs(page->is_rust ? "),\n" : "},\n", page->stream);
}

static void print_advice(struct page *page)
{
    const bool rust = page->is_rust;
    for (size_t i = 0; i < page->knowledge->question_count; i++) {
        const struct advice *advice = page->knowledge->questions[i].advice;
        fprintf(page->stream, "    /// %s\n    /// Covers %s.\n    %s", advice->question,
                advice->covers, rust ? "" : "GPUTRAITS_");
        for (const char *letter = advice->name; *letter; letter++) {
            const bool capital = !rust || letter == advice->name || letter[-1] == '_';
            if (!rust || *letter != '_')
                fputc(capital ? toupper(*letter) : *letter, page->stream);
        }
        fputs(",\n", page->stream);
    }
}

static void print_needs(struct page *page)
{
    for (size_t i = 0; i < page->knowledge->question_count; i++) {
        const struct question *question = &page->knowledge->questions[i];
        page_begin_row(page, "Needs", "0x%" PRIx32 ", 0x%" PRIx32 ", %d", question->needs,
                       question->wgsl_needs, question->waits);
        page_end_row(page);
    }
}

static void fill(FILE *stream, const struct knowledge *knowledge, bool is_rust)
{
    static const struct {
        const char *marker;
        void (*print)(struct page *);
    } parts[] = {
        {"/* @ADVICE@", print_advice},
        {"/* @NEEDS@", print_needs},
        {"/* @STEPS@", page_print_steps},
        {"/* @PLACES@", page_print_places},
        {"/* @DEVICES@", page_print_devices},
        {"/* @VENDORS@", page_print_vendors},
        {"/* @ID_RANGES@", page_print_id_ranges},
        {"/* @NAMES@", page_print_names},
        {"/* @ARCHITECTURES@", page_print_architectures},
        {"/* @RULE_PLACES@", page_print_rule_places},
        {"/* @RULES@", page_print_rules},
        {"/* @FAMILIES@", page_print_families},
    };
    struct page page = {.stream = stream, .is_rust = is_rust, .knowledge = knowledge};
    page_make_device_rows(&page);
    for (const char *line = (const char *)(is_rust ? rust_template : c_template); *line;) {
        const size_t length = strcspn(line, "\n");
        const char *start = line + strspn(line, " ");
        size_t i = 0;
        while (i < ARRAY_LENGTH(parts) &&
               strncmp(start, parts[i].marker, strlen(parts[i].marker)) != 0)
            i++;
        if (i < ARRAY_LENGTH(parts))
            parts[i].print(&page);
        else
            fprintf(stream, "%.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
    arena_finish(&page.arena);
}

void output_table_c(FILE *stream, const struct knowledge *knowledge)
{
    fill(stream, knowledge, false);
}

void output_table_rust(FILE *stream, const struct knowledge *knowledge)
{
    fill(stream, knowledge, true);
}
