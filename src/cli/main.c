#include "cli/command.h"
#include "files/files.h"
#include "store/store.h"
#include "system/process.h"
#include "terminal/terminal.h"

/* This comes before the command, since a probe would find a bad output file only at its end. */
static bool check_outputs(const struct arguments *arguments, const struct command *command,
                          struct error *error)
{
    static const enum option_id outputs[] = {OPTION_OUTPUT, OPTION_JUNIT, OPTION_MARKDOWN};
    const char *culprit = NULL;
    struct arena arena = {0};
    struct error ignored;
    const char *database = store_path(arguments->options[OPTION_DB].text, &arena, &ignored);
    for (size_t i = 0; database && i < ARRAY_LENGTH(outputs); i++) {
        const char *path = arguments->options[outputs[i]].text;
        if (path && files_are_same(database, path))
            culprit = option_table[outputs[i]].name;
    }
    arena_finish(&arena);
    if (culprit)
        return FAIL(error, ERROR_INPUT, "--%s would overwrite the database; choose another file",
                    culprit);
    size_t format;
    return parse_format(arguments, command, &format, error);
}

static int run(char **argv, struct error *error)
{
    struct arguments arguments;
    int status;
    const struct command *command =
        program_choose(&gputraits_program, argv, &arguments, &status, error);
    if (!command)
        return status;
    return check_outputs(&arguments, command, error) ? command->run(&arguments, error)
                                                     : ERROR_INPUT;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return ERROR_INPUT;
    process_init();
    struct error error = {0};
    int status = run(argv, &error);
    if (status != 0 && error.code != ERROR_NONE)
        command_print_error(&error);
    struct output_file standard_output;
    if (status != ERROR_STORAGE && (!output_file_open(&standard_output, NULL, &error) ||
                                    !output_file_commit(&standard_output, &error))) {
        terminal_message("%s", error.message);
        status = ERROR_STORAGE;
    }
    return status;
}
