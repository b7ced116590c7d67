#include "library/job.h"

#include "base/alloc.h"

#include <fenv.h>
#include <stdlib.h>

enum stage { STAGE_MEASURING, STAGE_ANSWERED, STAGE_ENDED };
enum { MOST_STEPS = 128 };

struct job {
    struct ask ask;
    struct range range;
    struct arena arena;
    struct thread *thread;
    struct atomic_number *cancelled;
    struct atomic_number stage;
    struct {
        double fraction;
        const char *family;
    } steps[MOST_STEPS];
    struct atomic_number steps_begun;
    long steps_taken;
};

static struct atomic_number jobs_running, exiting;

/* A user who quits has not been let down by a probe, so its marker must go. If the driver has hung,
 * or is what called exit(), the job does not end and the marker stays. */
static void stop_jobs(void)
{
    if (atomic_number_add(&exiting, 1))
        return;
    const double deadline_ns = host_clock_ns() + JOB_PATIENCE_NS;
    while (atomic_number_read(&jobs_running) && host_clock_ns() < deadline_ns)
        host_sleep_ms(1);
}

void job_watch_for_exit(void)
{
    /* Windows has ended every other thread before it runs a DLL's exit handlers. */
#if defined(_WIN32) && defined(GPUTRAITS_BUILDING_SHARED)
    const bool useful = false;
#else
    const bool useful = true;
#endif
    if (useful && !atomic_number_read(&exiting))
        atexit(stop_jobs);
}

static bool should_cancel(void *context)
{
    struct job *job = context;
    return atomic_number_read(job->cancelled) || atomic_number_read(&exiting);
}

static void note_progress(void *context, double fraction, const char *family)
{
    struct job *job = context;
    const long index = atomic_number_read(&job->steps_begun);
    if (index == MOST_STEPS)
        return;
    /* A second run, at another level, counts from zero again. */
    job->steps[index].fraction =
        index ? MAXIMUM(fraction, job->steps[index - 1].fraction) : fraction;
    job->steps[index].family = family;
    atomic_number_add(&job->steps_begun, 1);
}

static void run(void *context)
{
    struct job *job = context;
#ifndef _WIN32
    /* A POSIX thread inherits its maker's rounding and traps, but the probes need the defaults. */
    fesetenv(FE_DFL_ENV);
#endif
    ask_measure(&job->ask);
    atomic_number_add(&job->stage, 1);
    ask_finish(&job->ask);
    atomic_number_add(&job->stage, 1);
    atomic_number_add(&jobs_running, -1);
}

struct start {
    const struct ask *ask;
    struct atomic_number *cancelled;
    struct job *job;
};

static void start_job(void *context)
{
    struct start *start = context;
    const struct ask *ask = start->ask;
    struct job *job = alloc_zeroed(1, sizeof *job);
    const char **names = arena_alloc(&job->arena, ask->count, sizeof *names);
    for (size_t i = 0; i < ask->count; i++)
        names[i] = arena_string(&job->arena, ask->names[i]);
    job->cancelled = start->cancelled;
    job->ask = *ask;
    job->ask.names = names;
    if (ask->range) {
        job->range = *ask->range;
        job->ask.range = &job->range;
    }
    job->ask.results = arena_alloc(&job->arena, ask->count, sizeof *ask->results);
    job->ask.should_cancel = should_cancel;
    job->ask.on_progress = note_progress;
    job->ask.context = job;
    job->thread = thread_start(run, job);
    if (job->thread)
        start->job = job;
    else
        job_destroy(job);
}

struct job *job_start(const struct ask *ask, struct atomic_number *cancelled)
{
    struct start start = {.ask = ask, .cancelled = cancelled};
    atomic_number_add(&jobs_running, 1);
    if (alloc_guard(start_job, NULL, &start) && start.job)
        return start.job;
    atomic_number_add(&jobs_running, -1);
    return NULL;
}

const struct ask *job_answered(struct job *job)
{
    return atomic_number_read(&job->stage) >= STAGE_ANSWERED ? &job->ask : NULL;
}

bool job_next_progress(struct job *job, double *fraction, const char **family)
{
    if (job->steps_taken == atomic_number_read(&job->steps_begun))
        return false;
    *fraction = job->steps[job->steps_taken].fraction;
    *family = job->steps[job->steps_taken++].family;
    return true;
}

bool job_ended(struct job *job)
{
    return atomic_number_read(&job->stage) == STAGE_ENDED;
}

void job_destroy(struct job *job)
{
    if (job->thread)
        thread_join(job->thread);
    arena_finish(&job->arena);
    alloc_free(job);
}
