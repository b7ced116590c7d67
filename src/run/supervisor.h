/* Uses adapters through worker processes, and outlasts whatever a driver does to them. */
#pragma once

#include "base/error.h"
#include "report/report.h"
#include "run/journal.h"
#include "text/json_read.h"
#include "text/json_write.h"

struct supervisor;

struct supervisor_params {
    double silence_seconds; /* after which a worker is hung; zero leaves it to the supervisor */
    double timeout_seconds; /* for everything; zero is none */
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

/* The name of a task that only saves later ones time, and submits nothing to the adapter. Its
 * failure costs a worker and no more. */
#define JOB_REHEARSAL "rehearsal"

/* The tasks for one adapter. They run in order, each under its own deadline and journal record. */
struct job {
    size_t adapter_index; /* its `local.index` */
    const char *kind;     /* of task, from the table in worker/worker.c */
    enum level level;     /* widens the deadline */
    /* Moves to the next task, and gives its name, a word; null if none is left. */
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

/* 128 plus the signal's number; ERROR_STORAGE if a GPU was left alone for want of a journal;
 * ERROR_ADAPTER_FAILED after a failed driver or task, or the time-out; or 0. */
int supervisor_exit_code(const struct supervisor *supervisor);

/* For the user, if tasks ran without a journal or with one that may not last; or null. */
const char *supervisor_journal_warning(const struct supervisor *supervisor);
