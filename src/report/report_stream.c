#include "report/report_stream.h"

#include "report/json_source.h"
#include "report/report_json.h"

static bool take_report(struct json_source *source, size_t index, struct report *report,
                        struct error *error)
{
    const size_t line = source->line;
    size_t length;
    const char *text = json_source_take(source, &length);
    if (text && report_parse(text, length, report, error) && report_check_probed(report, error))
        return true;
    if (index || line > 1)
        error_prefix(error, "in report %zu, which starts on line %zu", index + 1, line);
    return false;
}

bool report_stream_each(FILE *stream, report_visitor *visit, void *context, bool *is_array,
                        struct error *error)
{
    struct json_source source;
    json_source_init(&source, stream, JSON_MAX_BYTES, JSON_REPORTS, error);
    bool more = json_source_find(&source);
    for (size_t index = 0; more; index++) {
        struct report report = {0};
        more = take_report(&source, index, &report, error) && json_source_find(&source);
        if (is_array && !index)
            *is_array = more;
        if (!error->code && !visit(context, &report))
            more = false;
        report_finish(&report);
    }
    json_source_finish(&source);
    return !error->code;
}
