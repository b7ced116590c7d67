/* Fills the templates of the C and Rust tables. */
#include "output/table_output.h"
#include "output/table_page.h"
#include "probes/catalogue.h"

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

static void print_constant(struct page *page)
{
    const char *name = page->knowledge->questions->name, *subject = page->subject;
    fprintf(page->stream, "\n/// %s\n", catalogue_trait(name)->meaning);
    if (page->is_rust) {
        const char *type = page->reader ? "Figure" : "Trait";
        fprintf(page->stream, "#[allow(dead_code)]\n#[rustfmt::skip]\n");
        fprintf(page->stream, "pub static %s: %s = %s(&VOLUME_%s);\n", subject, type, type,
                subject);
    } else {
        const char *type = page->reader ? "figure" : "trait";
        fprintf(page->stream, "static const struct gputraits_%s gputraits_%s_%s = ", type, type,
                subject);
        fprintf(page->stream, "{&gputraits_volume_%s};\n", subject);
    }
}

static void print_line(const struct page *page, const char *line, size_t length)
{
    static const char word[] = "SUBJECT";
    for (size_t i = 0; i < length; i++) {
        if (strncmp(line + i, word, sizeof word - 1) == 0) {
            fputs(page->subject, page->stream);
            i += sizeof word - 2;
        } else {
            fputc(line[i], page->stream);
        }
    }
    fputc('\n', page->stream);
}

/* From the line after a marker, or from the start if that is null. */
static const char *template_after(bool is_rust, const char *marker)
{
    const char *text = (const char *)(is_rust ? rust_template : c_template);
    return marker ? strchr(strstr(text, marker), '\n') + 1 : text;
}

/* Writes the template from the line after one marker up to that of another. */
static void fill(struct page *page, const char *after, const char *before)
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
    const char *line = template_after(page->is_rust, after);
    for (const char *end = strstr(line, before); line < end;) {
        const size_t length = strcspn(line, "\n");
        const char *start = line + strspn(line, " ");
        size_t i = 0;
        while (i < ARRAY_LENGTH(parts) &&
               strncmp(start, parts[i].marker, strlen(parts[i].marker)) != 0)
            i++;
        if (i < ARRAY_LENGTH(parts))
            parts[i].print(page);
        else
            print_line(page, line, length);
        line += length + (line[length] != '\0');
    }
}

/* A volume is the rows about one subject: all advice, or one trait. */
#define VOLUME_BEGINS "/* @VOLUME@"
#define VOLUME_ENDS "/* @END_VOLUME@"
#define TRAITS "/* @TRAITS@"

static void print_volume(struct page *page, const char *subject)
{
    char *identifier = arena_string(&page->arena, subject);
    for (char *letter = identifier; *letter; letter++)
        *letter = (char)(*letter == '.' ? '_' : page->is_rust ? toupper(*letter) : *letter);
    page->subject = identifier;
    page_make_device_rows(page);
    fill(page, VOLUME_BEGINS, VOLUME_ENDS);
}

void output_table_begin(FILE *stream, bool is_rust, const struct knowledge *of_advice)
{
    struct page page = {.stream = stream, .is_rust = is_rust, .knowledge = of_advice};
    fill(&page, NULL, VOLUME_BEGINS);
    print_volume(&page, "advice");
    fill(&page, VOLUME_ENDS, TRAITS);
    arena_finish(&page.arena);
}

void output_table_add(FILE *stream, bool is_rust, const struct knowledge *of_trait,
                      const struct supplier *supplier)
{
    struct page page = {.stream = stream, .is_rust = is_rust, .knowledge = of_trait};
    const struct figure_reader reader = {
        .supplier = supplier, .arena = &page.arena, .elsewhere = true};
    const char *name = of_trait->questions->name;
    page.reader = figure_kind_of(name) ? &reader : NULL;
    print_volume(&page, name);
    print_constant(&page);
    fputc('\n', stream);
    arena_finish(&page.arena);
}

void output_table_end(FILE *stream, bool is_rust)
{
    fputs(template_after(is_rust, TRAITS), stream);
}

void output_table_c(FILE *stream, const struct knowledge *knowledge)
{
    output_table_begin(stream, false, knowledge);
    output_table_end(stream, false);
}

void output_table_rust(FILE *stream, const struct knowledge *knowledge)
{
    output_table_begin(stream, true, knowledge);
    output_table_end(stream, true);
}
