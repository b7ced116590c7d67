/* Answers questions about one adapter: from overrides, the cache and built-in knowledge, and then
 * by probing what is still needed. This is all the logic of the library. A whole use:
 *
 *     struct ask ask = {.asker = &asker, .names = names, .count = count, .results = results};
 *     if (!ask_look_up(&ask))
 *         ask_measure(&ask);
 *     ask_finish(&ask);
 *
 * Each function has its own alloc_guard(), and they may be called on different threads in turn. */
#pragma once

#include "advice/figure.h"
#include "ask/asker.h"

#define ASK_CANCELLED "Probing was cancelled"
#define ASK_OUT_OF_TIME "The time budget ran out"
#define ASK_UNWRITABLE "Probing needs a cache folder that can be written"

struct ask {
    const struct asker *asker;
    const char *const *names;
    size_t count;
    struct gputraits_result *results;
    /* These are optional. `should_cancel` is called as that of struct gpu_params is. */
    const struct range *range; /* that each name, which must be a figure, is tested against */
    bool (*should_cancel)(void *context);
    /* A sentence on why results cannot be relied on from now, or null. It ends the run, and the
     * family that it fell in is inconclusive. */
    const char *(*find_disturbance)(void *context);
    void (*on_progress)(void *context, double fraction, const char *family);
    void *context;

    double deadline_ns; /* by host_clock_ns(); ask_look_up() sets it from the budget */
    struct gpu *gpu;    /* open from the first probe until ask_finish() */
    bool device_left;   /* ask_finish() could not close it, since work may still be running */
};

/* Fills every result without probing, and tells whether that is all there is to do. */
MUST_CHECK bool ask_look_up(struct ask *ask);

/* Probes what is missing, and fills the results again. It stops when it is cancelled or out of
 * time, but only once the driver has returned from the call that it is in. */
void ask_measure(struct ask *ask);

/* Closes the device, which can be slow, so a front may hand out the results first. */
void ask_finish(struct ask *ask);

/* See gputraits_reset(). */
MUST_CHECK bool ask_reset(const struct asker *asker);
