/* What the parts of the supervisor share. */
#pragma once

#include "run/supervisor.h"
#include "terminal/relay.h"

#include <time.h>

struct known_adapter {
    struct report_adapter found;
    const char *wgpu_api;  /* the API that reaches it through wgpu; null for direct Vulkan */
    const char *manifest;  /* of its driver; null if all drivers load together */
    const char *abandoned; /* why it is given no more tasks */
};

struct supervisor {
    struct supervisor_params params;
    struct arena arena;
    char program[4096];

    uv_loop_t loop;
    uv_timer_t ticker;
    uv_signal_t signals[3];
    uint64_t started_ms, ticked_ms;
    double relaying_seconds; /* since the last tick */
    time_t awake_at;
    unsigned pauses;

    struct journal journal;
    const char *journal_warning;
    bool lacked_journal;    /* a GPU was not probed because the journal could not be written */
    struct child *children; /* every worker that has not been seen to end */

    struct known_adapter *adapters;
    size_t adapter_count;
    struct child *spare; /* a worker that enumerated, until a job on its route takes it */

    const char *stop_reason;
    int stop_signal;
    bool failed;
};

PRINTF_LIKE(2, 3) void supervisor_notice(struct supervisor *supervisor, const char *format, ...);

/* Passes on what a worker printed. The time that the reader takes counts against no deadline. */
void supervisor_relay(struct supervisor *supervisor, struct relay *relay, const char *bytes,
                      size_t length);
