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
    CHILD_READY, /* idle, and waiting for a request */
    CHILD_GONE,  /* it crashed, hung or was stopped */
};

struct child {
    enum child_state state;
    const char *wgpu_api; /* the API that it reaches through wgpu; null for direct Vulkan */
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
    int open_streams; /* how many of `messages` and `output` have not ended */
    bool exited, ending, dismissed;
    struct deadline deadline;
    double hang_seconds; /* the least silence that shows a hang */
    struct panic panic;
    struct relay relay;
    char *input;
    size_t input_length, input_capacity;
};

/*
 * Starts a worker, which begins by listing the adapters of its route. It loads only the Vulkan
 * driver that `manifest` names, or every driver if that is null.
 */
struct child *child_start(struct supervisor *supervisor, const char *wgpu_api,
                          const char *manifest);

/*
 * Sends a request to a child that is ready, and finishes the writer. The worker may be silent for
 * `silence_seconds` at a time, unless the user chose another deadline. The whole request may take
 * `patience` times that long.
 */
void child_request(struct child *child, struct json_writer *request, double silence_seconds,
                   double patience);

/* Gives the child up. It is asked to end if it is ready, and killed if not. Accepts null. */
void child_dismiss(struct child *child);

/* A driver may take this long to load, or to wake a GPU. */
#define CHILD_START_SECONDS 30.0

/* Counts `charge` seconds against every worker's deadline, and kills those that are past it. */
void children_tick(struct supervisor *supervisor, double charge);

/* Kills every worker. */
void children_stop(struct supervisor *supervisor);
