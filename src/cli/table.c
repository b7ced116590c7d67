#include "cli/gather_options.h"
#include "cli/names.h"
#include "files/files.h"
#include "output/table_output.h"
#include "probes/catalogue.h"
#include "report/names.h"

#include <string.h>

enum { FORMAT_JSON, FORMAT_C, FORMAT_RUST };

static const char *const formats[] = {
    [FORMAT_JSON] = "json", [FORMAT_C] = "c", [FORMAT_RUST] = "rust"};

static bool is_listed(const struct name_list *listed, const char *name)
{
    return name_index(listed->names, listed->count, name) >= 0;
}

static bool read_traits(const char *list, size_t format, struct name_list *listed,
                        struct arena *arena, struct error *error)
{
    if (list && format == FORMAT_JSON)
        return FAIL(error, ERROR_INPUT,
                    "--traits is for the formats c and rust; 'gputraits query TRAIT --json' gives "
                    "one as JSON");
    while (list && *(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ", ");
        const char *name = key_fold(arena_prefix(arena, list, length), arena);
        if (strcmp(name, "all") != 0 && !names_check(name, NAMES_ALL, error))
            return false;
        name_list_add(listed, name, arena);
        list += length;
    }
    return true;
}

static bool add_trait(const struct arguments *arguments, FILE *stream, size_t format,
                      const char *name, struct error *error)
{
    struct gathering gathering;
    if (!gather_by_options(&gathering, arguments, name, NULL, error))
        return false;
    const struct supplier supplier = gather_supplier(&gathering);
    output_table_add(stream, format == FORMAT_RUST, &gathering.knowledge, &supplier);
    const bool ok = gather_end(&gathering, error);
    knowledge_finish(&gathering.knowledge);
    return ok;
}

/* In the order of the catalogue, so that the order of the list does not show. */
static bool add_traits(const struct arguments *arguments, FILE *stream, size_t format,
                       const struct name_list *listed, struct error *error)
{
    const struct family *family;
    for (size_t f = 0; (family = catalogue_at(f)); f++) {
        const bool whole = is_listed(listed, "all") || is_listed(listed, family->name);
        for (size_t t = 0; t < family->trait_count; t++) {
            const char *name = family->traits[t].name;
            if ((whole || is_listed(listed, name)) &&
                !add_trait(arguments, stream, format, name, error))
                return false;
        }
    }
    return true;
}

static bool write_table(const struct arguments *arguments, size_t format,
                        const struct knowledge *of_advice, const struct name_list *listed,
                        struct error *error)
{
    struct output_file file;
    if (!output_file_open(&file, arguments->options[OPTION_OUTPUT].text, error))
        return false;
    if (format == FORMAT_JSON) {
        output_table_json(file.stream, of_advice);
        return output_file_commit(&file, error);
    }
    output_table_begin(file.stream, format == FORMAT_RUST, of_advice);
    if (!add_traits(arguments, file.stream, format, listed, error)) {
        output_file_discard(&file);
        return false;
    }
    output_table_end(file.stream, format == FORMAT_RUST);
    return output_file_commit(&file, error);
}

static int run(const struct arguments *arguments, struct error *error)
{
    size_t format;
    struct arena arena = {0};
    struct name_list listed = {0};
    struct gathering gathering;
    bool ok = parse_format(arguments, &table_command, &format, error) &&
              read_traits(arguments->options[OPTION_TRAITS].text, format, &listed, &arena, error) &&
              gather_by_options(&gathering, arguments, NULL, NULL, error);
    if (ok) {
        ok = gather_end(&gathering, error) &&
             write_table(arguments, format, &gathering.knowledge, &listed, error);
        knowledge_finish(&gathering.knowledge);
    }
    arena_finish(&arena);
    return ok ? 0 : (int)error->code;
}

const struct command table_command = {
    .name = "table",
    .summary = "Write all known advice as JSON, C or Rust",
    .description = "Writes the advice for every known adapter, so that a program can look up its "
                   "own offline. FORMAT is json, c for one header, or rust for one module; neither "
                   "of those needs any library. Without it, the extension of the output file "
                   "decides, and otherwise it is json.",
    .options = {OPTION_FORMAT, OPTION_OUTPUT, OPTION_TRAITS, OPTION_ACCEPT, OPTION_OVERRIDES},
    .formats = formats,
    .format_count = ARRAY_LENGTH(formats),
    .examples = {{"table --format c -o gputraits_table.h", "A look-up for a C or C++ program."},
                 {"table --format rust -o src/gputraits.rs", "One that takes wgpu's AdapterInfo."},
                 {"table --traits subgroup.width,shared_ops -o gputraits_table.h",
                  "One that also answers for those traits."}},
    .run = run,
};
