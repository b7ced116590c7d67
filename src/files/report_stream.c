#include "files/report_stream.h"
#include "report/plausible.h"

#include "files/json_source.h"
#include "report/report_json.h"

bool report_stream_each(FILE *stream, report_visitor *visit, void *context, struct error *error)
{
    struct json_source source;
    json_source_init(&source, stream, JSON_MAX_BYTES, JSON_REPORTS, error);
    bool more = true;
    for (size_t index = 0; more && json_source_find(&source); index++) {
        const size_t line = source.line;
        size_t length;
        const char *text = json_source_take(&source, &length);
        struct report report = {0};
        const bool sound = text && report_parse(text, length, &report, error) &&
                           report_check_probed(&report, error);
        if (!sound && (index || line > 1))
            error_prefix(error, "in report %zu, which starts on line %zu", index + 1, line);
        more = sound && visit(context, &report);
        report_finish(&report);
    }
    json_source_finish(&source);
    return !error->code;
}
