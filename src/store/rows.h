/* A run as the text that the database holds. */
#pragma once

#include "store/store.h"

/* These are in the order of the columns in queries.sql. A null field is NULL. */
enum run_field {
    RUN_ID,
    RUN_STARTED_AT,
    RUN_TOOL_VERSION,
    RUN_LEVEL,
    RUN_SEED,
    RUN_COMPLETE,
    RUN_FAMILIES,
    RUN_LABEL,
    RUN_ORIGIN,
    RUN_CHECKSUM, /* null unless the run is known to have been undamaged when it was saved */
    RUN_FIELD_COUNT,
};

enum adapter_field {
    ADAPTER_DESCRIPTION,
    ADAPTER_ALTERED_BY,
    ADAPTER_VERDICTS,
    ADAPTER_LOADED_COUNT, /* The rest repeat the description, and are for saving alone. */
    ADAPTER_IDENTITY = ADAPTER_LOADED_COUNT,
    ADAPTER_NAME,
    ADAPTER_VENDOR_ID,
    ADAPTER_DEVICE_ID,
    ADAPTER_FIELD_COUNT,
};

struct adapter_rows {
    const char *fields[ADAPTER_FIELD_COUNT];
    const char **results; /* JSON objects of traits, oldest first */
    size_t result_count;
};

/* A zeroed one is empty. All of it is in the arena. */
struct run_rows {
    struct arena arena;
    const char *fields[RUN_FIELD_COUNT];
    struct adapter_rows *adapters;
    size_t adapter_count;
    size_t bytes; /* of all the text */
};

/* A copy that is counted in `bytes`; null for null. */
const char *rows_keep(struct run_rows *rows, const char *text);
struct adapter_rows *rows_add_adapter(struct run_rows *rows);
void rows_add_result(struct run_rows *rows, struct adapter_rows *adapter, const char *traits);
void rows_finish(struct run_rows *rows);

/* Whether the two runs have exactly the same text, apart from their origins and checksums. */
bool rows_are_same(const struct run_rows *one, const struct run_rows *other);

/*
 * Covers all of a run that is loaded, except its verdicts. Runs share those, so they have a hash of
 * their own.
 */
const char *rows_checksum(const struct run_rows *rows, struct arena *arena);

/* Also returns true for rows that have no checksum. */
bool rows_fit_checksum(const struct run_rows *rows);

void rows_pack(struct run_rows *rows, const struct report *report, const char *origin);
const struct adapter_rows *rows_pack_adapter(struct run_rows *rows, const struct report *report,
                                             size_t index);
const char *rows_pack_traits(struct run_rows *rows, const struct report *report,
                             const struct trait *traits, size_t count);

/* A row of results, with only the traits of these names. */
const char *rows_pick_traits(const char *traits, const char *const *names, size_t count,
                             struct arena *arena);

/* Fills a zeroed report, which borrows nothing and is to be finished either way. Fails where the
 * rows are not what this program writes. */
MUST_CHECK bool rows_unpack(const struct run_rows *rows, struct report *report,
                            struct error *error);

/* Like rows_unpack(), but needs all the rows of the run, and fails if any was lost or changed. */
MUST_CHECK bool rows_unpack_whole(const struct run_rows *rows, struct report *report,
                                  struct error *error);

/* Like rows_unpack_whole(), but also fails if an export of the run could not be imported again. */
MUST_CHECK bool rows_unpack_sound(const struct run_rows *rows, struct report *report,
                                  struct error *error);
