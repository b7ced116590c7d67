/*
 * Notes on disk of what is being probed, so that a probe that takes the machine down is known
 * afterwards.
 *
 * Each worker has an entry: a file that names the boot, the adapter and the task. The entry is
 * removed when the worker ends. So an entry from an earlier boot shows that the machine went down
 * during that task. Such an entry is called a mark.
 */
#pragma once

#include "base/error.h"
#include "report/identity.h"

#include <uv.h>

enum { JOURNAL_PLACES = 2 };

struct journal {
    struct arena arena;
    const char *folder;  /* null if there is nowhere to write */
    const char *trouble; /* why none of the given places could be written to, or null */
    char boot[64];
    struct journal_mark *marks;
    size_t mark_count;
};

struct journal_entry {
    const char *path; /* null if the journal has no folder */
    uv_file file;
};

/*
 * Reads the marks, and removes the entries that killed runs have left since this boot. It looks in
 * each of `places` that is not null, and then in a temporary folder. New entries go to the first of
 * these that is writable.
 */
void journal_init(struct journal *journal, const char *const places[JOURNAL_PLACES]);
void journal_finish(struct journal *journal);

/* A mark holds for every route to the adapter, and is cleared only by the route that left it. */
bool journal_marked(const struct journal *journal, const struct identity *adapter,
                    const char *task);
void journal_unmark(const struct journal *journal, const struct identity *adapter,
                    const char *task);

/* Chooses the entry's path, and writes nothing. */
struct journal_entry journal_entry(struct journal *journal);

/* Writes the entry, and returns once it is on the disk. Fails with ERROR_STORAGE. */
MUST_CHECK bool journal_begin(const struct journal *journal, struct journal_entry *entry,
                              const struct identity *adapter, const char *task,
                              struct error *error);

/* Removes the entry, if it was begun. */
void journal_end(const struct journal *journal, struct journal_entry *entry);

/*
 * Keeps the entry of a worker that could not be killed, since that worker may still take the
 * machine down. A later run removes the entry once the process `survivor` is gone.
 */
void journal_leave(struct journal_entry *entry, uv_pid_t survivor);
