#include "output/history.h"
#include "cli/command.h"
#include "cli/damage.h"

enum { DEFAULT_LIMIT = 20 };

struct listing {
    struct history history;
    size_t limit, damaged;
    bool cut_short;
};

static bool list_run(void *context, const struct stored_run *run)
{
    struct listing *listing = context;
    listing->cut_short = listing->history.count == listing->limit;
    if (!listing->cut_short && !damage_note(run, &listing->damaged))
        history_add(&listing->history, &run->report, run->origin);
    return !listing->cut_short && !ferror(stdout);
}

static int run(const struct arguments *arguments, struct error *error)
{
    const struct option_value *options = arguments->options;
    struct listing listing = {
        .history = {.terminal = terminal_for(stdout), .json = options[OPTION_JSON].given},
        .limit = options[OPTION_LIMIT].given ? options[OPTION_LIMIT].number
                 : options[OPTION_ALL].given ? SIZE_MAX
                                             : DEFAULT_LIMIT,
    };
    const struct store_selection selection = {.newest_first = true, .with_damaged = true};
    struct store *store = store_open(options[OPTION_DB].text,
                                     options[OPTION_ALL].given ? STORE_SALVAGE : STORE_READ, error);
    const bool ok = store && store_each(store, &selection, list_run, &listing, error);
    const bool sound = ok && damage_check(store, listing.damaged, error);
    store_close(store);
    if (!ok)
        return (int)error->code;
    history_end(&listing.history);
    fflush(stdout);
    if (listing.history.count == 0 && sound)
        terminal_message("no runs are saved yet; 'gputraits probe' makes one");
    if (listing.cut_short && !options[OPTION_LIMIT].given)
        terminal_message("these are the latest %d runs; --all lists the rest too", DEFAULT_LIMIT);
    return sound ? 0 : (int)error->code;
}

const struct command history_command = {
    .name = "history",
    .summary = "List the saved runs",
    .description = "Lists the saved runs, latest first, with what each found on each adapter.",
    .options = {OPTION_LIMIT, OPTION_ALL, OPTION_JSON},
    .examples = {{"history", "The latest runs, with the IDs that show and export take."},
                 {"history --all --json", "Every run, for a script."}},
    .run = run,
};
