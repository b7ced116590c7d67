#include "cli/source.h"

#include "files/files.h"
#include "report/plausible.h"
#include "report/report_json.h"
#include "store/store.h"

#include <stdlib.h>
#include <string.h>

bool source_load_file(const char *path, struct report *report, struct error *error)
{
    size_t length;
    char *text = input_read_json(path, JSON_MAX_BYTES, JSON_REPORTS, &length, error);
    if (!text)
        return false;
    const bool ok = report_parse(text, length, report, error);
    if (ok)
        report_discount(report);
    else
        error_prefix(error, "%s", input_name(path));
    free(text);
    return ok;
}

bool source_is_file(const char *name)
{
    return strcmp(name, "-") == 0 || !report_id_is_valid(name) || file_exists(name);
}

bool source_load(const struct arguments *arguments, const char *name, struct report *report,
                 struct error *error)
{
    if (name && source_is_file(name))
        return source_load_file(name, report, error);
    struct store *store = store_open(arguments->options[OPTION_DB].text, STORE_READ, error);
    const bool ok = store && store_load(store, name, report, error);
    store_close(store);
    return ok;
}
