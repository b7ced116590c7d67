/* One worker process, as the supervisor sees it. */
#pragma once

#include "run/deadline.h"
#include "run/panic.h"
#include "run/state.h"

struct adapter_list {
    struct report_adapter *items;
    size_t count;
};

/* The owner of a child reads this after each turn of the loop. */
enum child_state {
    CHILD_BUSY,  /* enumerating, or at a request */
    CHILD_READY, /* done with that, and waiting for a request */
    CHILD_GONE,  /* it crashed, hung or was stopped */
};

struct child {
    enum child_state state;
    const char *wgpu_api; /* its route */
    /* How the last step ended. Enumeration that finds nothing has a reason but no failure. */
    enum failure failure;
    const char *reason;
    bool overdue;                 /* it was killed for taking too long, but was not shown to hang */
    struct adapter_list adapters; /* in the supervisor's arena */
    struct journal_entry entry;
    const struct job *job; /* takes the results */

    /* The rest is private. */
    struct supervisor *supervisor;
    struct child *next;
    uv_process_t process;
    uv_pipe_t lifeline, requests, messages, output;
    int open_handles;
    int open_streams; /* of `messages` and `output`, those that have not ended */
    bool exited, ending, dismissed;
    struct deadline deadline;
    double hang_seconds; /* the least silence that shows a hang */
    struct panic panic;
    char *input;
    size_t input_length, input_capacity;
};

/* Starts a worker that enumerates a route, with the Vulkan driver of this manifest or, for null,
 * with all. */
struct child *child_start(struct supervisor *supervisor, const char *wgpu_api,
                          const char *manifest);

/* Sends a request to a child that is ready, and finishes the writer. It may be silent for
 * `silence_seconds`, unless the user chose otherwise, and take `patience` times as long in all. */
void child_request(struct child *child, struct json_writer *request, double silence_seconds,
                   double patience);

/* Gives the child up. It is asked to end if it is ready, and killed if not. Accepts null. */
void child_dismiss(struct child *child);

/* A driver may take this long to load, or to wake a GPU. */
#define CHILD_START_SECONDS 30.0

/* Counts time against every deadline. */
void children_tick(struct supervisor *supervisor, double charge);

/* Kills every worker. */
void children_stop(struct supervisor *supervisor);
