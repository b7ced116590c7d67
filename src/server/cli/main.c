#include "server/cli/commands.h"
#include "terminal/terminal.h"

#include <sys/stat.h>

int main(int argc, char **argv)
{
    if (argc < 1)
        return ERROR_INPUT;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    umask(077); /* A database and its backups hold the signing key. */
    struct arguments arguments;
    struct error error = {0};
    int status;
    const struct command *command =
        program_choose(&server_program, argv, &arguments, &status, &error);
    if (command && arguments.options[OPTION_DB].given)
        status = command->run(&arguments, &error);
    else if (command)
        error_set(&error, ERROR_INPUT,
                  "name the database, with --db PATH or --db postgresql://...");
    if (status == 0 && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set(&error, ERROR_STORAGE, "cannot write standard output");
        status = ERROR_STORAGE;
    }
    if (status != 0 && error.code != ERROR_NONE)
        terminal_message("%s", error.message);
    return status;
}
