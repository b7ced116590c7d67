/* Notes on disk of what is being probed, so that a probe that takes the machine down is known
 * afterwards.
 *
 * Each worker has an entry: a file that names the boot, the adapter and the task. It is removed
 * when the worker ends, so one that is found from an earlier boot is a mark. */
#pragma once

#include "base/error.h"
#include "report/identity.h"

#include <uv.h>

enum { JOURNAL_PLACES = 2 };

struct journal {
    struct arena arena;
    const char *folder;  /* null if there is nowhere to write */
    const char *trouble; /* why it is in none of the places given, or null */
    char boot[64];
    struct journal_mark *marks;
    size_t mark_count;
};

struct journal_entry {
    const char *path; /* null if the journal has no folder */
    uv_file file;
};

/* Reads the marks, and clears what killed runs of this boot left. It reads in each of `places`
 * that is not null and then among the temporary files, and writes in the first that lets it. */
void journal_init(struct journal *journal, const char *const places[JOURNAL_PLACES]);
void journal_finish(struct journal *journal);

/* A mark holds for every route to the adapter, and is cleared only by the route that left it. */
bool journal_marked(const struct journal *journal, const struct identity *adapter,
                    const char *task);
void journal_unmark(const struct journal *journal, const struct identity *adapter,
                    const char *task);

/* Chooses the entry's path, and writes nothing. */
struct journal_entry journal_entry(struct journal *journal);

/* Returns once the disk has it. Fails with ERROR_STORAGE. */
MUST_CHECK bool journal_begin(const struct journal *journal, struct journal_entry *entry,
                              const struct identity *adapter, const char *task,
                              struct error *error);

/* Removes the entry, if it was begun. */
void journal_end(const struct journal *journal, struct journal_entry *entry);

/* Leaves it instead for as long as its worker lives, which may yet take the machine down. */
void journal_leave(struct journal_entry *entry, uv_pid_t survivor);
