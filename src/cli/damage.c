#include "cli/damage.h"

#include "terminal/terminal.h"

bool damage_note(const struct stored_run *run, size_t *count)
{
    if (run->damage) {
        terminal_message("%s", run->damage);
        ++*count;
    }
    return run->damage != NULL;
}

bool damage_check(const struct store *store, size_t count, struct error *error)
{
    if (store_was_salvaged(store))
        return FAIL(error, ERROR_STORAGE,
                    "the database file is damaged, so runs may be missing; import what 'gputraits "
                    "export --all' gives, and then your last backup, into a new database");
    return count == 0 ||
           FAIL(error, ERROR_STORAGE,
                "left out %zu damaged run%s; importing a backup mends a run, and 'gputraits forget "
                "RUN' removes it",
                count, count == 1 ? "" : "s");
}
