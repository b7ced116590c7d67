#include "advice/advice.h"
#include "cli/files.h"
#include "cli/source.h"
#include "html/fleet_page.h"
#include "html/report_page.h"
#include "output/csv.h"
#include "output/report_output.h"
#include "report/report_json.h"
#include "store/store.h"

#include <string.h>

struct listing {
    FILE *stream;
    size_t count;
};

static char *render_json(const struct report *report)
{
    struct json_writer writer = {0};
    report_write(&writer, report, advice_write);
    return writer.text;
}

/* A line for each report, so that the array can be read back without holding all of it. */
static bool write_element(void *context, const struct stored_run *run)
{
    struct listing *listing = context;
    fputs(listing->count++ ? ",\n" : "[\n", listing->stream);
    return fputs(run->rendered, listing->stream) != EOF;
}

static bool write_all_json(struct store *store, FILE *stream, struct error *error)
{
    const struct store_selection selection = {.render = render_json};
    struct listing listing = {.stream = stream};
    if (!store_each(store, &selection, write_element, &listing, error))
        return false;
    fputs(listing.count ? "\n]\n" : "[]\n", stream);
    return true;
}

static bool write_rows(void *stream, const struct stored_run *run)
{
    if (run->rendered)
        fputs(run->rendered, stream);
    else
        csv_write_rows(stream, &run->report);
    return !ferror((FILE *)stream);
}

static bool write_all_csv(struct store *store, FILE *stream, struct error *error)
{
    const struct store_selection selection = {.detail = STORE_NO_SWEEPS, .render = csv_rows};
    fputs(csv_header, stream);
    return store_each(store, &selection, write_rows, stream, error);
}

static void write_one_csv(FILE *stream, const struct report *report)
{
    fputs(csv_header, stream);
    csv_write_rows(stream, report);
}

static bool add_to_fleet(void *fleet, const struct stored_run *run)
{
    fleet_add(fleet, &run->report, run->origin != NULL);
    return true;
}

static bool write_all_html(struct store *store, FILE *stream, struct error *error)
{
    struct fleet fleet;
    fleet_init(&fleet);
    const struct store_selection selection = {.newest_first = true, .detail = STORE_NO_SWEEPS};
    const bool ok = store_each(store, &selection, add_to_fleet, &fleet, error);
    if (ok) {
        struct html html = {.stream = stream};
        fleet_close(&fleet);
        html_fleet_page(&html, &fleet);
        html_finish(&html);
    }
    fleet_finish(&fleet);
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
    bool (*all)(struct store *store, FILE *stream, struct error *error);
} writers[FORMAT_COUNT] = {
    [FORMAT_JSON] = {output_report_json, write_all_json},
    [FORMAT_CSV] = {write_one_csv, write_all_csv},
    [FORMAT_HTML] = {write_one_html, write_all_html},
};

static bool export_all(const struct arguments *arguments, const struct writer *writer, FILE *stream,
                       struct error *error)
{
    if (arguments->operand_count)
        return FAIL(error, ERROR_INPUT, "give either --all or a run, not both");
    struct store *store = store_open(arguments->options[OPTION_DB].text, STORE_READ, error);
    const bool ok = store && writer->all(store, stream, error);
    store_close(store);
    return ok;
}

static bool export_one(const struct arguments *arguments, const struct writer *writer, FILE *stream,
                       struct error *error)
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
    writer->one(stream, &report);
    report_finish(&report);
    return true;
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
                             ? export_all(arguments, &writers[format], file.stream, error)
                             : export_one(arguments, &writers[format], file.stream, error);
    if (written && output_file_commit(&file, error))
        return 0;
    output_file_discard(&file);
    return (int)error->code;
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
