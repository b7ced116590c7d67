/* All of a repository's pooled results. It is one JSON document with a line for each entry, so
 * that neither end holds a tree of the whole. */
#pragma once

#include "advice/pooled_json.h"
#include "crowd/protocol/envelope.h"

enum {
    SNAPSHOT_MAX_ENTRIES = 100000,
    SNAPSHOT_MAX_LINE_BYTES = 64 << 10,
    SNAPSHOT_ETAG_SIZE = 35, /* with its quotes, terminated */
};

struct snapshot_writer {
    char *text;
    size_t length, capacity, count;
};

/*
 * `sequence` must rise whenever the entries change, and is at most JSON_MAX_INTEGER. `has_runtimes`
 * selects version 2 of the format, which entries under a runtime need: a reader of version 1 would
 * take them for results of direct Vulkan.
 */
void snapshot_begin(struct snapshot_writer *writer, uint64_t sequence, bool has_runtimes);

/* False, with nothing added, where the entry would take the snapshot past a limit. */
MUST_CHECK bool snapshot_add(struct snapshot_writer *writer, const struct pooled *entry);

/* Gives the signed body, for free(), and leaves the writer with nothing to free. */
char *snapshot_seal(struct snapshot_writer *writer, const struct signer *signer, size_t *length,
                    char etag[SNAPSHOT_ETAG_SIZE]);

/* Borrows from the body. */
struct snapshot {
    char key[ENVELOPE_HEX_SIZE];
    uint64_t sequence;
    const char *next, *end;
    size_t count;      /* of entries read so far */
    const char *entry; /* the text of the latest */
    size_t entry_length;
};

/* Verifies the signature and reads the first line. These two fail with ERROR_INPUT. */
MUST_CHECK bool snapshot_open(struct snapshot *snapshot, const char *body, size_t length,
                              struct error *error);

/* Returns false on failure. It also returns false after the last entry, with ERROR_NONE. */
MUST_CHECK bool snapshot_next(struct snapshot *snapshot, struct pooled *entry, struct arena *arena,
                              struct error *error);
