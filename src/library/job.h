/* ask_measure() on a thread of its own. A driver's call cannot be interrupted, so this is what lets
 * the caller leave on time, even where the driver has hung. */
#pragma once

#include "ask/ask.h"
#include "host/thread.h"

struct job;

/* How long a cancelled job may take to end, before its driver is taken to have hung. */
#define JOB_PATIENCE_NS 5e9

/* Copies the ask. `cancelled` outlives the job. Null for want of memory or of a thread. */
struct job *job_start(const struct ask *ask, struct atomic_number *cancelled);

/* The job's own ask, once its results are ready; until then, null. */
const struct ask *job_answered(struct job *job);

/* Takes the oldest progress that has not been taken, if there is any. */
bool job_next_progress(struct job *job, double *fraction, const char **family);

/* Whether it has closed the device too. Only then may it be destroyed. */
bool job_ended(struct job *job);
void job_destroy(struct job *job);

/* Has exit() end every job first. The latest exit handler runs first, and a driver adds handlers
 * that destroy its globals even in mid-compile, so call this again and again while a job runs. */
void job_watch_for_exit(void);
