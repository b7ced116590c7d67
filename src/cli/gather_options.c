#include "cli/gather_options.h"

#include "files/files.h"

#include <string.h>

static bool output_spares_overrides(const char *output, const char *chosen, struct error *error)
{
    struct arena arena = {0};
    const char *overrides = gather_overrides_path(chosen, &arena);
    const bool same =
        overrides && output && strcmp(output, "-") != 0 && files_are_same(output, overrides);
    arena_finish(&arena);
    return !same ||
           FAIL(error, ERROR_INPUT, "--output would overwrite your overrides; choose another file");
}

static void add_hint(struct error *error)
{
    const struct error cause = *error;
    if (strstr(cause.message, RULE_NO_ARCHITECTURE))
        error_set(error, cause.code, "%s; 'gputraits table' lists them", cause.message);
    else if (strstr(cause.message, RULE_NO_SUBJECT))
        error_set(error, cause.code, "%s; 'gputraits traits' lists them", cause.message);
}

bool gather_by_options(struct gathering *gathering, const struct arguments *arguments,
                       const char *subject, const struct inquiry *inquiry, struct error *error)
{
    struct gather_params params = {.database = arguments->options[OPTION_DB].text,
                                   .overrides = arguments->options[OPTION_OVERRIDES].text};
    const bool ok =
        acceptance_read(arguments->options[OPTION_ACCEPT].text, "--accept", &params.accept,
                        error) &&
        output_spares_overrides(arguments->options[OPTION_OUTPUT].text, params.overrides, error) &&
        gather_begin(gathering, &params, subject, inquiry, error);
    if (!ok)
        add_hint(error);
    return ok;
}
