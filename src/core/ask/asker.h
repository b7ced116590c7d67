/* What a front, such as the C library or a web page, supplies in order to ask about one adapter. */
#pragma once

#include "gpu/backend.h"
#include "gputraits/gputraits.h"
#include "report/report.h"

enum lock_outcome { LOCK_TAKEN, LOCK_BUSY, LOCK_FAILED };

/* Named texts that outlast the program. A write need not be atomic, since every text that the core
 * writes has a checksum. */
struct storage {
    /* A terminated text in `arena`. Null if there is none, and empty if it cannot be read. */
    char *(*read)(void *context, const char *name, struct arena *arena);
    /* With `durably`, it returns once the text would survive a power cut. */
    bool (*write)(void *context, const char *name, const char *text, bool durably);
    /* Whether the text is gone. It must not allocate. */
    bool (*remove)(void *context, const char *name);
    /* Keeps other askers from probing, in any process, until unlock() or the end of this process.
     * It does not wait. */
    enum lock_outcome (*lock)(void *context);
    void (*unlock)(void *context);
    void *context;
};

/* Never changes, so that threads can share it. It borrows all that it points to. */
struct asker {
    const struct gpu_backend *backend;
    void *source; /* for the back end to open */
    const struct adapter *adapter;
    struct name_list altered_by;
    /* Whatever else tells apart two builds or settings of the driver; or null. */
    const char *build;
    /* Random, and new at each launch. A run that has it is of this launch, and what that left open
     * waits for the next. */
    uint32_t seed;
    struct storage storage;
    struct gputraits_options options; /* the core reads neither the folder nor the callback */
};
