#include "cmdline/program.h"

#include "cmdline/complete.h"
#include "cmdline/help.h"
#include "cmdline/manual.h"
#include "cmdline/parse.h"

#include <assert.h>
#include <string.h>

bool command_starts_with(const struct command *command, const char *word)
{
    const size_t length = strcspn(command->name, " ");
    return strncmp(command->name, word, length) == 0 && word[length] == '\0';
}

bool command_is_listed(const struct command *command, const char *group)
{
    return command->summary && (!group || command_starts_with(command, group));
}

bool command_takes(const struct program *program, const struct command *command, unsigned option)
{
    if (option == program->db_option || option == program->help_option ||
        option == program->version_option)
        return true;
    for (size_t i = 0; command && command->options[i]; i++)
        if (command->options[i] == option)
            return true;
    return false;
}

const struct command *program_choose(const struct program *program, char **argv,
                                     struct arguments *arguments, int *status, struct error *error)
{
    assert(program->option_count <= PROGRAM_MAX_OPTIONS);
    if (argv[1] && strcmp(argv[1], "--complete") == 0) {
        *status = complete_words(program, argv + 2) ? 0 : 1;
        return NULL;
    }
    if (argv[1] && strcmp(argv[1], "--manual") == 0) {
        manual_print(program);
        *status = 0;
        return NULL;
    }
    struct invocation invocation;
    *status = ERROR_INPUT;
    if (!parse_command_line(program, argv, &invocation, error))
        return NULL;
    *arguments = invocation.arguments;
    const bool help = arguments->options[program->help_option].given;
    const bool version = arguments->options[program->version_option].given;
    if (help || version)
        *status = 0;
    if (version)
        printf("%s " GPUTRAITS_VERSION "\n", program->name);
    else if (!invocation.command)
        help_overview(program, help ? stdout : stderr, invocation.group);
    else if (help)
        help_command(program, stdout, invocation.command);
    return help || version ? NULL : invocation.command;
}
