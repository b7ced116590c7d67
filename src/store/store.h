/* The database of runs. Any number of processes may use one at once. Each call that writes is one
 * transaction. Calls fail with ERROR_STORAGE unless they say otherwise. */
#pragma once

#include "base/error.h"
#include "report/report.h"

struct store;

enum store_mode {
    STORE_READ,    /* creates nothing; only the default database may be absent, and is then empty */
    STORE_PEEK,    /* the same, but any may be absent, since the caller will go on to create it */
    STORE_SALVAGE, /* as STORE_READ, but checks the whole file and reads around damage to it; for
                      store_each() alone */
    STORE_WRITE,   /* creates the database and its folder, or brings it up to date */
};

/* The platform's folder for this program's data, which may not exist yet; null on failure. */
MUST_CHECK const char *store_data_folder(struct arena *arena, struct error *error);

/* `path` if it is not null, else $GPUTRAITS_DB, else a file in the data folder; null on failure. */
MUST_CHECK const char *store_path(const char *path, struct arena *arena, struct error *error);

/* Opens store_path(path). A file from a newer version or another program is refused untouched. */
MUST_CHECK struct store *store_open(const char *path, enum store_mode mode, struct error *error);
void store_close(struct store *store);

/* Whether STORE_SALVAGE found the file damaged, so that runs may be missing. */
bool store_was_salvaged(const struct store *store);

/* Saves a report as it stands, unless one with its ID is there. `origin` says where an imported one
 * came from, and is null for a run of this machine. A run in progress starts with this too. */
MUST_CHECK bool store_add_report(struct store *store, const struct report *report,
                                 const char *origin, struct error *error);

/* These follow a saved report as it grows: call each after making the same change to the report.
 * store_add_adapter() saves one with its `altered_by` and any traits that it has by then. */
MUST_CHECK bool store_add_adapter(struct store *store, const struct report *report,
                                  size_t adapter_index, struct error *error);
MUST_CHECK bool store_add_trait(struct store *store, const struct report *report,
                                size_t adapter_index, const struct trait *trait,
                                struct error *error);
MUST_CHECK bool store_mark_complete(struct store *store, const struct report *report,
                                    struct error *error);

/*
 * Removes the runs whose IDs start with `prefixes`, and the evidence that came only from them. Adds
 * their whole IDs to `forgotten`. Fails as store_load() does, and then removes none.
 */
MUST_CHECK bool store_forget(struct store *store, char *const *prefixes, size_t count,
                             struct name_list *forgotten, struct arena *arena, struct error *error);

/* The run whose ID starts with `id`, or the latest for null. Fails with ERROR_INPUT where there is
 * none, or more than one. */
MUST_CHECK bool store_load(struct store *store, const char *id, struct report *report,
                           struct error *error);

struct store_selection {
    bool newest_first;
    bool with_damaged; /* visit damaged runs too; otherwise the first is a failure */
};

struct stored_run {
    struct report report; /* empty where it is damaged */
    const char *damage;   /* a message that names the run if it is damaged; otherwise null */
    const char *origin;
};

/* The run lasts only for the call. Returning false ends the visit early, without an error. */
typedef bool store_visitor(void *context, const struct stored_run *run);

/* Visits runs by their start time, as they were when the call began, holding one at a time. */
MUST_CHECK bool store_each(struct store *store, const struct store_selection *selection,
                           store_visitor *visit, void *context, struct error *error);
