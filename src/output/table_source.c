/* Fills the templates of the C and Rust tables, whose rows differ only in punctuation. */
#include "output/table_output.h"

#include "advice/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char c_template[] = {
#include "table.h.inc"
};

static const unsigned char rust_template[] = {
#include "table.rs.inc"
};

struct language {
    const unsigned char *template;
    bool is_rust;
    const char *answers[ANSWER_YES + 1];
    const char *steps_name, *steps_start, *steps_middle, *steps_end;
    const char *step, *device, *rule, *row_end;
    char list_start, list_end;
};

static const struct language c_language = {
    .template = c_template,
    .answers = {"GPUTRAITS_UNKNOWN", "GPUTRAITS_NO", "GPUTRAITS_YES"},
    .steps_name = "gputraits_",
    .steps_start = "static const struct gputraits_step ",
    .steps_middle = "[] = {",
    .steps_end = "};",
    .step = "{",
    .device = "{",
    .rule = "{",
    .row_end = "},",
    .list_start = '{',
    .list_end = '}',
};

static const struct language rust_language = {
    .template = rust_template,
    .is_rust = true,
    .answers = {"Answer::Unknown", "Answer::No", "Answer::Yes"},
    .steps_name = "STEPS_",
    .steps_start = "#[rustfmt::skip]\nconst ",
    .steps_middle = ": &[Step] = &[",
    .steps_end = "];",
    .step = "Step(",
    .device = "Device(",
    .rule = "Rule(",
    .row_end = "),",
    .list_start = '[',
    .list_end = ']',
};

/* Steps are named by their contents, so that devices share them and no line holds a position. */
struct row {
    uint64_t place;
    const struct device *device;
    struct step_list steps;
    uint64_t steps_hash;
};

struct page {
    FILE *stream;
    const struct language *language;
    const struct knowledge *knowledge;
    struct row *rows;
    size_t row_count;
    struct arena arena;
};

/* FNV-1a, of values and not of bytes in memory, so that it is the same on every machine. */
static uint64_t hash_steps(const struct step_list *list)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < list->count_with_exceptions; i++) {
        uint64_t words[3] = {list->steps[i].from};
        for (unsigned view = 0; view < TABLE_VIEWS; view++) {
            words[1] = words[1] << 16 | list->steps[i].yes[view];
            words[2] = words[2] << 16 | list->steps[i].no[view];
        }
        for (unsigned byte = 0; byte < sizeof words; byte++)
            hash = (hash ^ (words[byte / 8] >> byte % 8 * 8 & 0xff)) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void make_rows(struct page *page)
{
    page->rows = arena_alloc(&page->arena, 2 * page->knowledge->device_count, sizeof *page->rows);
    for (size_t i = 0; i < page->knowledge->device_count; i++) {
        const struct device *device = &page->knowledge->devices[i];
        struct row row = {.device = device,
                          .steps = table_steps(page->knowledge, device, true, &page->arena)};
        row.steps_hash = hash_steps(&row.steps);
        for (const char *letter = device->key.name; *letter; letter++)
            row.place = (uint32_t)(row.place * 33 + (unsigned char)*letter);
        if (*device->key.name)
            page->rows[page->row_count++] = row;
        row.place = (uint64_t)device->key.vendor << 32 | device->key.device;
        if (key_name_is_generic(&device->key)) {
            row.steps = table_steps(page->knowledge, device, false, &page->arena);
            row.steps_hash = hash_steps(&row.steps);
        }
        if (device->known_by_ids)
            page->rows[page->row_count++] = row;
    }
}

/* Different steps with one hash stay apart, and so fail to compile rather than mislead. */
static int compare_steps(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    if (one->steps_hash != other->steps_hash)
        return one->steps_hash < other->steps_hash ? -1 : 1;
    const size_t count = one->steps.count_with_exceptions;
    if (count != other->steps.count_with_exceptions)
        return count < other->steps.count_with_exceptions ? -1 : 1;
    return memcmp(one->steps.steps, other->steps.steps, count * sizeof(struct step));
}

static int compare_places(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    if (one->place != other->place)
        return one->place < other->place ? -1 : 1;
    return key_compare(&one->device->key, &other->device->key);
}

/* Text is only ever written as a literal, never in a comment. "?" could start a trigraph. */
static void print_text(const struct page *page, const char *text)
{
    fputs(page->language->is_rust ? ", b\"" : ", \"", page->stream);
    for (; *text; text++) {
        if (*text >= ' ' && *text <= '~' && !strchr("\"\\?", *text))
            fputc(*text, page->stream);
        else
            fprintf(page->stream, page->language->is_rust ? "\\x%02x" : "\\%03o",
                    (unsigned char)*text);
    }
    fputc('"', page->stream);
}

static void print_texts(const struct page *page, const struct key *key)
{
    print_text(page, key->api);
    print_text(page, key->name);
    print_text(page, key->driver);
    print_text(page, key->os);
}

static void print_advice(struct page *page)
{
    const bool rust = page->language->is_rust;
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

static void print_views(const struct page *page, const uint16_t *bits)
{
    fprintf(page->stream, ", %c0x%x, 0x%x, 0x%x, 0x%x%c", page->language->list_start, bits[0],
            bits[1], bits[2], bits[3], page->language->list_end);
}

static void print_steps(struct page *page)
{
    const struct language *language = page->language;
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_steps);
    for (const struct row *row = page->rows; row < page->rows + page->row_count; row++) {
        if (row != page->rows && compare_steps(row - 1, row) == 0)
            continue;
        fprintf(page->stream, "%s%s%016" PRIX64 "%s\n", language->steps_start, language->steps_name,
                row->steps_hash, language->steps_middle);
        for (size_t i = 0; i < row->steps.count_with_exceptions; i++) {
            const struct step *step = &row->steps.steps[i];
            fprintf(page->stream, "    %s0x%" PRIx64, language->step, step->from);
            print_views(page, step->yes);
            print_views(page, step->no);
            fprintf(page->stream, "%s\n", language->row_end);
        }
        fprintf(page->stream, "%s\n", language->steps_end);
    }
}

static void print_places(struct page *page)
{
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_places);
    for (size_t i = 0; i < page->row_count; i++)
        fprintf(page->stream, "    0x%" PRIx64 ",\n", page->rows[i].place);
}

static void print_devices(struct page *page)
{
    const struct language *language = page->language;
    qsort(page->rows, page->row_count, sizeof *page->rows, compare_places);
    for (const struct row *row = page->rows; row < page->rows + page->row_count; row++) {
        const struct key *key = &row->device->key;
        fprintf(page->stream, "    %s0x%" PRIx32 ", 0x%" PRIx32, language->device, key->vendor,
                key->device);
        print_texts(page, key);
        fprintf(page->stream, ", %s%016" PRIX64 ", %zu", language->steps_name, row->steps_hash,
                row->steps.count);
        if (!language->is_rust)
            fprintf(page->stream, ", %zu", row->steps.count_with_exceptions);
        fprintf(page->stream, "%s\n", language->row_end);
    }
}

static void print_rules(struct page *page)
{
    const struct ruling *ruling = &page->knowledge->ruling;
    for (size_t i = 0; i < ruling->count; i++) {
        const struct rule *rule = ruling->rules[i].rule;
        fprintf(page->stream, "    %s%s, 0x%" PRIx32 ", 0x%" PRIx32 ", 0x%" PRIx32 ", 0x%" PRIx32,
                page->language->rule, page->language->answers[rule->answer],
                ruling->rules[i].traits, rule->when.vendor, rule->when.device, rule->device_mask);
        print_texts(page, &rule->when);
        fprintf(page->stream, ", 0x%" PRIx64 ", 0x%" PRIx64 "%s\n", rule->from, rule->below,
                page->language->row_end);
    }
}

static void print_needs(struct page *page)
{
    for (size_t i = 0; i < page->knowledge->question_count; i++)
        fprintf(page->stream, "    0x%" PRIx32 ",\n", page->knowledge->questions[i].needs);
}

static void fill(FILE *stream, const struct knowledge *knowledge, const struct language *language)
{
    static const struct {
        const char *marker;
        void (*print)(struct page *);
    } parts[] = {
        {"/* @ADVICE@", print_advice}, {"/* @STEPS@", print_steps}, {"/* @DEVICES@", print_devices},
        {"/* @RULES@", print_rules},   {"/* @NEEDS@", print_needs}, {"/* @PLACES@", print_places},
    };
    struct page page = {.stream = stream, .language = language, .knowledge = knowledge};
    make_rows(&page);
    for (const char *line = (const char *)language->template; *line;) {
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
    fill(stream, knowledge, &c_language);
}

void output_table_rust(FILE *stream, const struct knowledge *knowledge)
{
    fill(stream, knowledge, &rust_language);
}
