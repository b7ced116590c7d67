#include "advice/advice.h"
#include "cli/damage.h"
#include "cli/source.h"
#include "files/files.h"
#include "html/fleet_page.h"
#include "html/report_page.h"
#include "output/csv.h"
#include "output/report_output.h"
#include "report/report_json.h"
#include "store/store.h"
#include "terminal/terminal.h"

#include <string.h>

/* An export of every run. */
struct listing {
    struct store *store;
    FILE *stream;
    struct fleet fleet;
    void (*add)(struct listing *listing, const struct stored_run *run);
    size_t count, damaged;
};

static bool visit(void *context, const struct stored_run *run)
{
    struct listing *listing = context;
    if (damage_note(run, &listing->damaged))
        return true;
    listing->add(listing, run);
    listing->count++;
    return !ferror(listing->stream);
}

static bool list_runs(struct listing *listing, struct store_selection selection,
                      struct error *error)
{
    selection.with_damaged = true;
    return store_each(listing->store, &selection, visit, listing, error);
}

static bool is_within_limits(const struct json_writer *json)
{
    /* A shorter text has too few values, and too few bytes, to reach either limit. */
    if (json->length < JSON_MAX_VALUES)
        return true;
    struct arena nodes = {0};
    const bool parsed = json_parse_in(&nodes, json->text, json->length, &(struct error){0});
    arena_finish(&nodes);
    return parsed;
}

/* A line for each report, so that the array can be read back without holding all of it. */
static void write_element(struct listing *listing, const struct stored_run *run)
{
    struct json_writer writer = {0};
    report_write(&writer, &run->report, advice_write);
    /* Advice can be derived again, and must not make a run too large to import. */
    if (!is_within_limits(&writer)) {
        json_writer_finish(&writer);
        report_write(&writer, &run->report, NULL);
    }
    fputs(listing->count ? ",\n" : "[\n", listing->stream);
    fputs(writer.text, listing->stream);
    json_writer_finish(&writer);
}

static bool write_all_json(struct listing *listing, struct error *error)
{
    listing->add = write_element;
    if (!list_runs(listing, (struct store_selection){0}, error))
        return false;
    fputs(listing->count ? "\n]\n" : "[]\n", listing->stream);
    return true;
}

static void write_rows(struct listing *listing, const struct stored_run *run)
{
    csv_write_rows(listing->stream, &run->report);
}

static bool write_all_csv(struct listing *listing, struct error *error)
{
    listing->add = write_rows;
    fputs(csv_header, listing->stream);
    return list_runs(listing, (struct store_selection){0}, error);
}

static void write_one_csv(FILE *stream, const struct report *report)
{
    fputs(csv_header, stream);
    csv_write_rows(stream, report);
}

static void add_to_fleet(struct listing *listing, const struct stored_run *run)
{
    fleet_add(&listing->fleet, &run->report, run->origin != NULL);
}

static bool write_all_html(struct listing *listing, struct error *error)
{
    fleet_init(&listing->fleet);
    listing->add = add_to_fleet;
    const bool ok = list_runs(listing, (struct store_selection){.newest_first = true}, error);
    if (ok) {
        struct html html = {.stream = listing->stream};
        fleet_close(&listing->fleet);
        html_fleet_page(&html, &listing->fleet);
        html_finish(&html);
    }
    fleet_finish(&listing->fleet);
    return ok;
}

static void write_one_html(FILE *stream, const struct report *report)
{
    struct html html = {.stream = stream};
    html_report_page(&html, report);
    html_finish(&html);
}

enum { FORMAT_JSON, FORMAT_CSV, FORMAT_HTML, FORMAT_COUNT };

static const char *const format_names[FORMAT_COUNT] = {"json", "csv", "html"};

static const struct writer {
    void (*one)(FILE *stream, const struct report *report);
    bool (*all)(struct listing *listing, struct error *error);
} writers[FORMAT_COUNT] = {
    [FORMAT_JSON] = {output_report_json, write_all_json},
    [FORMAT_CSV] = {write_one_csv, write_all_csv},
    [FORMAT_HTML] = {write_one_html, write_all_html},
};

/* The file that is there may be the only good copy of what this export lacks. */
static bool conclude(const struct listing *listing, struct output_file *file, struct error *error)
{
    const uint64_t old_bytes = file->target ? file_bytes(file->target) : 0;
    struct error damage;
    if (damage_check(listing->store, listing->damaged, &damage)) {
        if (!listing->count && old_bytes > (uint64_t)ftell(file->stream))
            return FAIL(error, ERROR_STORAGE,
                        "no runs are saved, so %s is left as it is; check which database is meant, "
                        "or remove that file",
                        file->name);
        return output_file_commit(file, error);
    }
    if (old_bytes) {
        file->target = arena_format(&file->arena, "%s.partial", file->target);
        terminal_message("%s is left as it is, and the sound runs go to %s", file->name,
                         file->target);
    }
    if (output_file_commit(file, error))
        *error = damage;
    return false;
}

static bool export_all(const struct arguments *arguments, const struct writer *writer,
                       struct output_file *file, struct error *error)
{
    if (arguments->operand_count)
        return FAIL(error, ERROR_INPUT, "give either --all or a run, not both");
    struct listing listing = {
        .store = store_open(arguments->options[OPTION_DB].text, STORE_SALVAGE, error),
        .stream = file->stream,
    };
    const bool ok =
        listing.store && writer->all(&listing, error) && conclude(&listing, file, error);
    store_close(listing.store);
    return ok;
}

static bool export_one(const struct arguments *arguments, const struct writer *writer,
                       struct output_file *file, struct error *error)
{
    const char *source = arguments->operands[0];
    struct report report;
    if (!source_load(arguments, source, &report, error)) {
        if (source && strchr(source, '.') && !file_exists(source) &&
            !arguments->options[OPTION_OUTPUT].given)
            error_set(error, ERROR_INPUT, "there is no %s to read; to write it, give -o %s", source,
                      source);
        return false;
    }
    writer->one(file->stream, &report);
    report_finish(&report);
    return output_file_commit(file, error);
}

static int run(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments->options[OPTION_OUTPUT].text;
    size_t format;
    struct output_file file;
    if (!parse_format(arguments, &export_command, &format, error) ||
        !output_file_open(&file, path, error))
        return (int)error->code;
    const bool written = arguments->options[OPTION_ALL].given
                             ? export_all(arguments, &writers[format], &file, error)
                             : export_one(arguments, &writers[format], &file, error);
    output_file_discard(&file);
    return written ? 0 : (int)error->code;
}

const struct command export_command = {
    .name = "export",
    .operands = "[RUN | FILE]",
    .max_operands = 1,
    .summary = "Write runs as JSON, CSV or a web page",
    .description = "Writes the latest run, the run whose ID starts with RUN, or a report file; "
                   "with --all, every run. FORMAT is json, csv or html; without it, the extension "
                   "of the output file decides, and otherwise it is json.",
    .options = {OPTION_ALL, OPTION_FORMAT, OPTION_OUTPUT},
    .formats = format_names,
    .format_count = FORMAT_COUNT,
    .examples = {{"export -o report.json", "The latest run, to attach to a bug report."},
                 {"export -o report.html", "The same as a page, with advice and charts."},
                 {"export --all -o fleet.html", "Every machine, and history by driver version."},
                 {"export --all -o traits.csv", "A row for each adapter and trait of every run."}},
    .run = run,
};
