#include "output/glossary.h"

#include "files/json_print.h"
#include "output/words.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "text/text.h"

#include <string.h>

enum { MEANING_INDENT = 6 };

static bool picks(const char *name, const char *candidate)
{
    return !name || strcmp(name, candidate) == 0;
}

static size_t count_of(const char *const *needs)
{
    size_t count = 0;
    while (needs[count])
        count++;
    return count;
}

static bool picks_trait(const char *name, const struct family *family, const char *trait_name)
{
    const struct advice *advice;
    for (size_t i = 0; name && (advice = advice_at(i)); i++)
        if (picks(name, advice->name) &&
            (name_index(advice->needs, ARRAY_LENGTH(advice->needs), trait_name) >= 0 ||
             name_index(advice->wgsl_needs, ARRAY_LENGTH(advice->wgsl_needs), trait_name) >= 0))
            return true;
    return picks(name, family->name) || picks(name, trait_name);
}

static void print_advice(const struct terminal *terminal, const struct advice *advice,
                         struct arena *arena)
{
    terminal_print(terminal, STYLE_BOLD, "%s", advice->name);
    terminal_print(terminal, STYLE_PLAIN, ": %s", advice->question);
    terminal_end_line(terminal);
    terminal_lines(terminal, STYLE_PLAIN, MEANING_INDENT,
                   arena_format(arena, "A yes covers %s.\nIt needs %s.", advice->covers,
                                text_list(advice->needs, count_of(advice->needs), arena)));
    if (*advice->wgsl_needs)
        terminal_lines(
            terminal, STYLE_PLAIN, MEANING_INDENT,
            arena_format(arena, "Through wgpu or a browser, it needs %s.",
                         text_list(advice->wgsl_needs, count_of(advice->wgsl_needs), arena)));
}

static void print_trait(const struct terminal *terminal, const struct trait_declaration *trait)
{
    terminal_print(terminal, STYLE_BOLD, "  %s", trait->name);
    if (trait->unit)
        terminal_print(terminal, STYLE_DIM, " (%s%s)", trait->unit,
                       trait->better == BETTER_HIGHER  ? ", higher is better"
                       : trait->better == BETTER_LOWER ? ", lower is better"
                                                       : "");
    terminal_end_line(terminal);
    terminal_paragraph(terminal, STYLE_PLAIN, MEANING_INDENT, trait->meaning);
}

void output_glossary_text(FILE *stream, const char *name)
{
    const struct terminal terminal = terminal_for(stream);
    struct arena arena = {0};
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        if (picks(name, advice->name))
            print_advice(&terminal, advice, &arena);
    const struct family *family, *headed = NULL;
    for (size_t i = 0; (family = catalogue_at(i)); i++)
        for (size_t j = 0; j < family->trait_count; j++) {
            if (!picks_trait(name, family, family->traits[j].name))
                continue;
            if (headed != family)
                terminal_heading(&terminal,
                                 arena_format(&arena, "%s: %s", family->name, family->summary));
            headed = family;
            print_trait(&terminal, &family->traits[j]);
        }
    arena_finish(&arena);
}

static void write_trait(struct json_writer *writer, const struct family *family,
                        const struct trait_declaration *trait)
{
    static const char *const better_names[] = {[BETTER_HOLDS] = "holds",
                                               [BETTER_HIGHER] = "higher",
                                               [BETTER_LOWER] = "lower",
                                               [BETTER_NEITHER] = "neither"};
    json_begin_object(writer, trait->name);
    json_write_string(writer, "family", family->name);
    json_write_integer(writer, "probe_version", family->version);
    json_write_string(writer, "unit", trait->unit);
    json_write_string(writer, "better", better_names[trait->better]);
    json_write_string(writer, "meaning", trait->meaning);
    json_end_object(writer);
}

void output_glossary_json(FILE *stream, const char *name)
{
    struct json_writer writer = {.indented_depth = 3};
    json_begin_object(&writer, NULL);
    json_begin_object(&writer, "advice");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        if (!picks(name, advice->name))
            continue;
        json_begin_object(&writer, advice->name);
        json_write_string(&writer, "question", advice->question);
        json_write_string(&writer, "covers", advice->covers);
        json_write_strings(&writer, "needs", advice->needs, count_of(advice->needs));
        const char *const *wgsl_needs = advice_needs(advice, true);
        json_write_strings(&writer, "wgsl_needs", wgsl_needs, count_of(wgsl_needs));
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_begin_object(&writer, "traits");
    const struct family *family;
    for (size_t i = 0; (family = catalogue_at(i)); i++)
        for (size_t j = 0; j < family->trait_count; j++)
            if (picks_trait(name, family, family->traits[j].name))
                write_trait(&writer, family, &family->traits[j]);
    json_end_object(&writer);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}
