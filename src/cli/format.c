#include "cli/command.h"
#include "cmdline/parse.h"

#include <string.h>
#include <strings.h>

static const struct extension {
    const char *ending, *format, *writer;
} extensions[] = {
    {".c", "c", "table"},        {".h", "c", "table"},      {".hpp", "c", "table"},
    {".rs", "rust", "table"},    {".csv", "csv", "export"}, {".htm", "html", "export"},
    {".html", "html", "export"},
};

static const struct extension *extension_of(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < ARRAY_LENGTH(extensions); i++)
        if (strcasecmp(ending, extensions[i].ending) == 0)
            return &extensions[i];
    return NULL;
}

bool parse_format(const struct arguments *arguments, const struct command *command, size_t *format,
                  struct error *error)
{
    struct option_spec spec = option_table[OPTION_FORMAT];
    spec.choices = command->formats;
    spec.choice_count = command->format_count;
    const char *path = arguments->options[OPTION_OUTPUT].text;
    const struct extension *extension = extension_of(path);
    struct option_value value = arguments->options[OPTION_FORMAT];
    if (!value.given && extension)
        value.text = extension->format;
    const bool known = !value.text || parse_choice(&spec, &value, error);
    *format = value.number;
    if (!known && !value.given && extension)
        error_set(error, ERROR_INPUT, "%s does not write %s files; 'gputraits %s -o %s' does",
                  command->name, extension->ending, extension->writer, path);
    return known;
}
