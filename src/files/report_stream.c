#include "files/report_stream.h"
#include "report/plausible.h"

#include "files/json_source.h"
#include "report/report_json.h"

static bool fail_in(const struct report_text *source, struct error *error)
{
    if (source->index || source->line > 1)
        error_prefix(error, "in report %zu, which starts on line %zu", source->index + 1,
                     source->line);
    return false;
}

bool report_text_parse(const struct report_text *source, struct report *report, struct error *error)
{
    if (report_parse(source->text, source->length, report, error) &&
        report_check_probed(report, error))
        return true;
    report_finish(report);
    return fail_in(source, error);
}

bool report_stream_each_text(FILE *stream, report_text_visitor *visit, void *context,
                             struct error *error)
{
    struct json_source source;
    json_source_init(&source, stream, JSON_MAX_BYTES, JSON_REPORTS, error);
    bool more = true;
    for (size_t index = 0; more && json_source_find(&source); index++) {
        struct report_text found = {.index = index, .line = source.line};
        found.text = json_source_take(&source, &found.length);
        more = found.text ? visit(context, &found) : fail_in(&found, error);
    }
    json_source_finish(&source);
    return !error->code;
}

struct reading {
    report_visitor *visit;
    void *context;
    struct error *error;
};

static bool visit_parsed(void *context, const struct report_text *source)
{
    const struct reading *reading = context;
    struct report report;
    const bool wanted = report_text_parse(source, &report, reading->error) &&
                        reading->visit(reading->context, &report);
    report_finish(&report);
    return wanted;
}

bool report_stream_each(FILE *stream, report_visitor *visit, void *context, struct error *error)
{
    return report_stream_each_text(stream, visit_parsed, &(struct reading){visit, context, error},
                                   error);
}
