/* The snapshot and the generated tables. Each is made when it is first wanted at a revision, into a
 * temporary file, so that slow readers hold no memory. */
#pragma once

#include "crowd/protocol/snapshot.h"
#include "server/api/shelf.h"

enum download_kind {
    DOWNLOAD_JSON,
    DOWNLOAD_C,
    DOWNLOAD_RUST,
    DOWNLOAD_SNAPSHOT,
    DOWNLOAD_DIRECT_SNAPSHOT, /* without runtimes, for clients that read only version 1 */
    DOWNLOAD_COUNT
};

struct download {
    struct edition *edition; /* null until it is made */
    int64_t revision;
    uint64_t checked_ns; /* when it was last known to be the latest */
    char etag[SNAPSHOT_ETAG_SIZE];
};

void download_finish(struct download *download);
