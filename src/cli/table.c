#include "cli/gather_options.h"
#include "files/files.h"
#include "output/table_output.h"

static const char *const formats[] = {"json", "c", "rust"};
static void (*const writers[])(FILE *, const struct knowledge *) = {
    output_table_json, output_table_c, output_table_rust};

static int run(const struct arguments *arguments, struct error *error)
{
    size_t format;
    struct gathering gathering;
    if (!parse_format(arguments, &table_command, &format, error) ||
        !gather_by_options(&gathering, arguments, NULL, NULL, error))
        return (int)error->code;
    struct output_file file;
    bool ok = gather_end(&gathering, error) &&
              output_file_open(&file, arguments->options[OPTION_OUTPUT].text, error);
    if (ok) {
        writers[format](file.stream, &gathering.knowledge);
        ok = output_file_commit(&file, error);
    }
    knowledge_finish(&gathering.knowledge);
    return ok ? 0 : (int)error->code;
}

const struct command table_command = {
    .name = "table",
    .summary = "Write all known advice as JSON, C or Rust",
    .description = "Writes the advice for every known adapter, so that a program can look up its "
                   "own offline. FORMAT is json, c for one header, or rust for one module; neither "
                   "of those needs any library. Without it, the extension of the output file "
                   "decides, and otherwise it is json.",
    .options = {OPTION_FORMAT, OPTION_OUTPUT, OPTION_ACCEPT, OPTION_OVERRIDES},
    .formats = formats,
    .format_count = ARRAY_LENGTH(formats),
    .examples = {{"table --format c -o gputraits_table.h", "A look-up for a C or C++ program."},
                 {"table --format rust -o src/gputraits.rs", "One that takes wgpu's AdapterInfo."}},
    .run = run,
};
