#include "advice/knowledge.h"
#include "server/cli/commands.h"
#include "system/process.h"
#include "terminal/terminal.h"

#include <sys/stat.h>

static bool builtin_is_sound(struct error *error)
{
    struct knowledge knowledge;
    knowledge_init(&knowledge, NULL);
    const bool sound = !knowledge.fault || FAIL(error, ERROR_STORAGE, "%s", knowledge.fault);
    knowledge_finish(&knowledge);
    return sound;
}

int main(int argc, char **argv)
{
    process_init();
    if (argc < 1)
        return ERROR_INPUT;
    umask(077); /* A database and its backups hold the signing key. */
    struct arguments arguments;
    struct error error = {0};
    int status;
    const struct command *command =
        program_choose(&server_program, argv, &arguments, &status, &error);
    if (command && arguments.options[OPTION_DB].given)
        status = builtin_is_sound(&error) ? command->run(&arguments, &error) : (int)error.code;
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
