#include "cli/check_input.h"

#include "cli/source.h"
#include "compare/difference.h"
#include "files/files.h"
#include "text/json_read.h"

#include <stdlib.h>
#include <string.h>

static bool check_files_differ(const struct option_value *options, struct error *error)
{
    enum { OUTPUT_COUNT = 3 };
    static const enum option_id files[] = {OPTION_OUTPUT,   OPTION_JUNIT,  OPTION_MARKDOWN,
                                           OPTION_BASELINE, OPTION_REPORT, OPTION_EXPECTATIONS};
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        for (size_t j = i + 1; j < ARRAY_LENGTH(files); j++) {
            const char *output = options[files[i]].text, *other = options[files[j]].text;
            if (output && other && (j < OUTPUT_COUNT || strcmp(other, "-") != 0) &&
                files_are_same(output, other))
                return FAIL(error, ERROR_INPUT,
                            "--%s and --%s name the same file; give each its own",
                            option_table[files[i]].name, option_table[files[j]].name);
        }
    }
    return true;
}

static bool check_options(const struct option_value *options, struct error *error)
{
    if (!options[OPTION_BASELINE].given)
        return FAIL(error, ERROR_INPUT,
                    "check needs --baseline FILE; 'gputraits probe -o FILE' makes one");
    if (options[OPTION_UPDATE].given && strcmp(options[OPTION_BASELINE].text, "-") == 0)
        return FAIL(error, ERROR_INPUT, "--update needs the baseline in a file");
    if (options[OPTION_REPORT].given &&
        (options[OPTION_OUTPUT].given || options[OPTION_LABEL].given))
        return FAIL(error, ERROR_INPUT,
                    "--output and --label are for a check that probes, not one with --report");
    if (options[OPTION_REPORT].given &&
        files_are_same(options[OPTION_BASELINE].text, options[OPTION_REPORT].text))
        return FAIL(error, ERROR_INPUT,
                    "--baseline and --report name the same file, so nothing would be checked");
    return check_files_differ(options, error);
}

static bool read_expectations(const char *path, struct report *baseline,
                              struct expectations *expectations, struct error *error)
{
    size_t length;
    char *text = input_read_json(path, JSON_MAX_BYTES, JSON_TYPED, &length, error);
    if (!text)
        return false;
    const bool ok =
        expectations_parse(text, length, baseline, expectations, &baseline->arena, error);
    if (!ok)
        error_prefix(error, "%s", input_name(path));
    free(text);
    return ok;
}

static bool can_fail(const struct report_adapter *adapter, const struct expectations *expectations)
{
    for (size_t i = 0; i < adapter->trait_count; i++)
        if (trait_is_decided(&adapter->traits[i]) &&
            !expectation_for(expectations, adapter->traits[i].name).skip)
            return true;
    return false;
}

/* A baseline with holes would pass whatever fell through them. */
static bool check_baseline(const struct report *baseline, const struct expectations *expectations,
                           const char *name, struct error *error)
{
    if (!baseline->complete || !baseline->adapter_count)
        return FAIL(error, ERROR_INPUT, "the baseline %s %s; make it again with --update", name,
                    baseline->complete ? "has no adapter" : "is of an interrupted run");
    for (size_t i = 0; i < baseline->adapter_count; i++)
        if (!can_fail(&baseline->adapters[i], expectations))
            return FAIL(error, ERROR_INPUT,
                        "nothing would be checked on %s: the baseline %s has no result for it that "
                        "the expectations do not skip",
                        baseline->adapters[i].adapter.identity.name, name);
    return true;
}

bool check_input_read(const struct arguments *arguments, struct report *baseline,
                      struct expectations *expectations, struct error *error)
{
    const struct option_value *options = arguments->options;
    const char *path = options[OPTION_BASELINE].text;
    const bool updating = options[OPTION_UPDATE].given;
    if (!check_options(options, error))
        return false;
    const bool exists = strcmp(path, "-") == 0 || file_exists(path);
    if (!exists && !updating)
        return FAIL(error, ERROR_INPUT,
                    "cannot read %s: no such file; --update makes a first baseline", path);
    return (!exists || source_load_file(path, baseline, error)) &&
           (!options[OPTION_EXPECTATIONS].given ||
            read_expectations(options[OPTION_EXPECTATIONS].text, baseline, expectations, error)) &&
           (updating || check_baseline(baseline, expectations, input_name(path), error));
}
