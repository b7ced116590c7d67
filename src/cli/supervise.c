#include "cli/supervise.h"

#include "cli/routes.h"
#include "store/store.h"
#include "system/folder.h"

#include <string.h>

static void print_notice(void *progress, const char *message)
{
    if (progress)
        progress_clear(progress);
    terminal_message("%s", message);
}

static const char *database_folder(const struct arguments *arguments, struct arena *arena)
{
    struct error ignored;
    const char *path = store_path(arguments->options[OPTION_DB].text, arena, &ignored);
    if (!path)
        return NULL;
    const char *slash = NULL;
    for (const char *next = path; (next = strpbrk(next, FOLDER_SEPARATORS)); next++)
        slash = next;
    return slash ? arena_prefix(arena, path, (size_t)(slash - path)) : ".";
}

struct supervisor *supervise_begin(const struct arguments *arguments, struct progress *progress)
{
    struct arena arena = {0};
    struct error ignored;
    /* The data folder is first, so that a fresh --db does not forget what crashed the machine. */
    struct supervisor *supervisor = supervisor_create(&(struct supervisor_params){
        .silence_seconds = arguments->options[OPTION_DEADLINE].number,
        .timeout_seconds = arguments->options[OPTION_TIMEOUT].number,
        .runs_jobs = progress != NULL,
        .retry_crashed = arguments->options[OPTION_RETRY_CRASHED].given,
        .allow_no_journal = arguments->options[OPTION_ALLOW_NO_JOURNAL].given,
        .journal_places = {store_data_folder(&arena, &ignored), database_folder(arguments, &arena)},
        .notice = print_notice,
        .context = progress,
    });
    arena_finish(&arena);
    return supervisor;
}

bool supervise_enumerate(struct supervisor *supervisor, const struct arguments *arguments,
                         struct report *report, struct error *error)
{
    struct routes routes;
    return routes_choose(arguments, NULL, &routes, error) &&
           supervisor_enumerate(supervisor, &routes, arguments->options[OPTION_ADAPTER].text,
                                report, error);
}

int supervise_end(struct supervisor *supervisor, const struct error *error)
{
    fflush(stdout);
    /* An error in saving has the same cause as this warning, so it is told alone. */
    const char *warning = supervisor_journal_warning(supervisor);
    if (warning && !error->code)
        terminal_message("%s", warning);
    const int status = supervisor_exit_code(supervisor);
    supervisor_destroy(supervisor);
    return error->code && status < ERROR_STORAGE ? (int)error->code : status;
}
