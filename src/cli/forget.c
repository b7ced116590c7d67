#include "cli/command.h"
#include "files/files.h"
#include "store/store.h"

#include <stdio.h>

static int run(const struct arguments *arguments, struct error *error)
{
    /* An unset shell variable must not stand for the only run. */
    for (char *const *prefix = arguments->operands; *prefix; prefix++)
        if (!report_id_is_valid(*prefix)) {
            error_set(error, ERROR_INPUT,
                      "'%s' is not the start of a run's ID; 'gputraits history' lists them",
                      *prefix);
            return ERROR_INPUT;
        }
    struct arena arena = {0};
    struct name_list forgotten = {0};
    const char *name = arguments->options[OPTION_DB].text;
    const char *path = store_path(name, &arena, error);
    /* A database that does not exist has no such run, and is not made just to say so. */
    struct store *store =
        path ? store_open(name, file_bytes(path) ? STORE_WRITE : STORE_READ, error) : NULL;
    const bool ok = store && store_forget(store, arguments->operands, arguments->operand_count,
                                          &forgotten, &arena, error);
    store_close(store);
    for (size_t i = 0; ok && i < forgotten.count; i++)
        printf("forgot %s\n", forgotten.names[i]);
    arena_finish(&arena);
    return ok ? 0 : (int)error->code;
}

const struct command forget_command = {
    .name = "forget",
    .operands = "RUN...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Remove runs and their evidence",
    .description = "Removes the runs whose IDs start with each RUN, so that no answer rests on "
                   "them. If one is missing or ambiguous, none is removed.",
    .examples = {{"forget 5be1c07a", "A run on a machine that turned out to be faulty."}},
    .run = run,
};
