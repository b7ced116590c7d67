/*
 * The supervisor runs tasks on adapters through worker processes. It loads no driver itself, so it
 * survives a driver that crashes or hangs.
 */
#pragma once

#include "base/error.h"
#include "report/report.h"
#include "run/journal.h"
#include "text/json_read.h"
#include "text/json_write.h"

struct supervisor;

struct supervisor_params {
    double silence_seconds; /* silence that counts as a hang; zero for the default */
    double timeout_seconds; /* the limit for the whole run; zero for none */
    bool runs_jobs;         /* false for a caller that only enumerates, which needs no journal */
    bool retry_crashed;
    bool allow_no_journal;                      /* on a GPU; a CPU adapter needs none */
    const char *journal_places[JOURNAL_PLACES]; /* see journal_init() */
    /* Takes a message for the user, which may quote a driver. */
    void (*notice)(void *context, const char *message);
    void *context;
};

/* Catches Ctrl-C, SIGTERM and, unless it is ignored, SIGHUP for as long as it exists. */
struct supervisor *supervisor_create(const struct supervisor_params *params);

/* Waits for the workers to end, so write the results first. */
void supervisor_destroy(struct supervisor *supervisor);

enum { MOST_ROUTES = 5 };

/* A route is a way to reach adapters: direct Vulkan, or one API through wgpu. Each has workers of
 * its own, so that trouble on one costs the others nothing. */
struct routes {
    const char *wgpu_apis[MOST_ROUTES]; /* null for direct Vulkan */
    size_t count;
    bool named; /* the user asked for each, and so is told of one that has no adapter */
};

/* Call this first. It fails if no adapter is found, or none that `selector` chooses (see
 * adapter_selected()). Otherwise it adds those chosen to the report, without traits. */
MUST_CHECK bool supervisor_enumerate(struct supervisor *supervisor, const struct routes *routes,
                                     const char *selector, struct report *report,
                                     struct error *error);

/*
 * The name of a rehearsal: a task that submits nothing to the adapter, and only makes later tasks
 * faster. If it fails, its worker is replaced and the run is not marked as failed.
 */
#define JOB_REHEARSAL "rehearsal"

/* The tasks for one adapter. They run in order, each under its own deadline and journal record. */
struct job {
    size_t adapter_index; /* its `local.index` */
    const char *kind;     /* which entry of the table in worker/worker.c runs the tasks */
    enum level level;     /* widens the deadline */
    /* Moves to the next task and returns its name, which is one word, or null if none is left. */
    const char *(*next)(void *context);
    /* Writes the members of that task's input. */
    void (*write_input)(void *context, struct json_writer *writer);
    /* Takes an object that the task sent. An error in reading it counts as a crash. */
    void (*result)(void *context, const struct json *result);
    /* The task is over. A reason without a failure means that it was skipped or cut short.
     * Returns whether any of it ran, which clears its mark in the journal. */
    bool (*end)(void *context, enum failure failure, const char *reason);
    void *context;
};

/* Returns when every task has had its `end`. Jobs on independent GPUs run at once. */
void supervisor_run(struct supervisor *supervisor, const struct job *jobs, size_t count);

/* Whether a signal or the time-out cut the work short. */
bool supervisor_stopped(const struct supervisor *supervisor);

/* How often the run has stood still for some seconds, as when the machine is suspended. */
unsigned supervisor_pauses(struct supervisor *supervisor);

/*
 * Returns the first of these that applies: 128 plus the number of the signal that stopped the run;
 * ERROR_STORAGE if a GPU was skipped because there was no journal; ERROR_ADAPTER_FAILED if a driver
 * or a task failed, or the run timed out; otherwise 0.
 */
int supervisor_exit_code(const struct supervisor *supervisor);

/* For the user, if tasks ran without a journal or with one that may not last; or null. */
const char *supervisor_journal_warning(const struct supervisor *supervisor);
