#include "cli/command.h"

#include "cli/names.h"
#include "terminal/terminal.h"

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/command_list.h"
#undef COMMAND
    NULL,
};

static const char *const exit_codes[] = {
    "Done. A violated trait is a finding, not a failure. For query: yes.",
    "For query: no. For check: differs from the baseline.",
    "Bad usage or bad input, or no such run.",
    "For query: unknown.",
    "No adapter, or not the one asked for.",
    "An adapter crashed, hung or was lost. The report is still saved.",
    "The database, the output or the network could not be used.",
    NULL,
};

const struct program gputraits_program = {
    .name = "gputraits",
    .purpose = "Measures what a GPU really does, such as whether one workgroup may wait for "
               "another, and turns that into advice.",
    .options = option_table,
    .option_count = OPTION_COUNT,
    .db_option = OPTION_DB,
    .help_option = OPTION_HELP,
    .version_option = OPTION_VERSION,
    .commands = commands,
    .exit_codes = exit_codes,
    .offer = names_offer,
};

void command_print_error(const struct error *error)
{
    static const char *const remedies[] = {
        [REMEDY_NONE] = "",
        [REMEDY_OTHER_DATABASE] = "; or choose another database with --db",
        [REMEDY_SALVAGE] =
            ("; 'gputraits history --all' names the damaged runs, and 'gputraits export "
             "--all' saves the others"),
    };
    terminal_message("%s%s", error->message, remedies[error->remedy]);
}

void command_fail_again(struct error *error, const struct error *failure)
{
    if (error->code)
        command_print_error(error);
    *error = *failure;
}
