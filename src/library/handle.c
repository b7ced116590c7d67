/* The functions of gputraits.h. */
#include "ask/result.h"
#include "base/alloc.h"
#include "base/libc.h"
#include "library/folder.h"
#include "library/front.h"
#include "library/job.h"
#include "library/stamp.h"

enum { POLL_MS = 1 };

/* Past the budget, a job has this long to hand in what it has measured. */
#define GRACE_NS 25e6

struct gputraits {
    struct arena arena;
    struct asker asker;
    struct error error; /* why it cannot answer */
    struct atomic_number cancelled;
    /* One caller at a time has the turn, and with it the latest job. */
    struct atomic_number turn;
    struct job *job;
    bool device_left; /* by any job so far */
};

struct opening {
    front_function *describe;
    void *context;
    struct gputraits_options options;
    struct gputraits *traits;
};

static void open_handle(void *context)
{
    struct opening *opening = context;
    struct gputraits *traits = opening->traits = alloc_zeroed(1, sizeof *traits);
    struct asker *asker = &traits->asker;
    asker->options = opening->options;
    asker->options.cache_folder = NULL;
    asker->options.overrides = arena_string(&traits->arena, opening->options.overrides);
    asker->seed = libc_entropy();
    asker->storage = folder_storage(opening->options.cache_folder, &traits->arena);
    if (opening->describe(opening->context, asker, &traits->arena, &traits->error))
        asker->build = arena_format(&traits->arena, "%s%s", asker->build,
                                    stamp_of_variables(&asker->altered_by, &traits->arena));
    else
        error_prefix(&traits->error, "The adapter cannot be asked about");
}

struct gputraits *front_open(front_function *describe, void *context,
                             const struct gputraits_options *options)
{
    struct opening opening = {.describe = describe, .context = context};
    if (options)
        opening.options = *options;
    return alloc_guard(open_handle, NULL, &opening) ? opening.traits : NULL;
}

/* Sleeps a moment and gives null, or gives the reason to stop waiting. */
static const char *wait_a_moment(struct gputraits *traits, double deadline_ns)
{
    if (atomic_number_read(&traits->cancelled))
        return ASK_CANCELLED;
    if (host_clock_ns() >= deadline_ns)
        return ASK_OUT_OF_TIME;
    host_sleep_ms(POLL_MS);
    return NULL;
}

static bool try_for_turn(struct gputraits *traits)
{
    if (atomic_number_add(&traits->turn, 1) == 0)
        return true;
    atomic_number_add(&traits->turn, -1);
    return false;
}

/* Whether no job is left. */
static bool retire_job(struct gputraits *traits)
{
    if (traits->job && job_ended(traits->job)) {
        traits->device_left |= job_answered(traits->job)->device_left;
        job_destroy(traits->job);
        traits->job = NULL;
    }
    return !traits->job;
}

static bool await_job(struct gputraits *traits)
{
    const double deadline_ns = host_clock_ns() + JOB_PATIENCE_NS;
    while (!retire_job(traits) && host_clock_ns() < deadline_ns)
        host_sleep_ms(POLL_MS);
    return !traits->job;
}

/* Gives null once the results are in the ask, or else why they are not. */
static const char *follow_job(struct gputraits *traits, struct ask *ask)
{
    const struct gputraits_options *options = &traits->asker.options;
    const struct ask *answered;
    const char *obstacle = NULL, *family = NULL;
    do {
        job_watch_for_exit();
        answered = job_answered(traits->job);
        for (double fraction; job_next_progress(traits->job, &fraction, &family);)
            if (options->on_progress)
                options->on_progress(options->context, fraction, family);
    } while (!answered && !(obstacle = wait_a_moment(traits, ask->deadline_ns + GRACE_NS)));
    if (family && options->on_progress)
        options->on_progress(options->context, 1, "");
    for (size_t i = 0; i < ask->count; i++) {
        if (answered)
            ask->results[i] = answered->results[i];
        else
            ask->results[i].probed = family != NULL;
    }
    return obstacle;
}

static const char *measure_in_turn(struct gputraits *traits, struct ask *ask)
{
    const char *obstacle = NULL;
    while (!obstacle && !retire_job(traits))
        obstacle = wait_a_moment(traits, ask->deadline_ns);
    if (obstacle || atomic_number_read(&traits->cancelled))
        return obstacle ? obstacle : ASK_CANCELLED;
    traits->job = job_start(ask, &traits->cancelled);
    return traits->job ? follow_job(traits, ask) : "No thread could be started for the probes";
}

static const char *measure(struct gputraits *traits, struct ask *ask)
{
    const char *obstacle = NULL;
    while (!try_for_turn(traits))
        if ((obstacle = wait_a_moment(traits, ask->deadline_ns)))
            return obstacle;
    obstacle = measure_in_turn(traits, ask);
    atomic_number_add(&traits->turn, -1);
    return obstacle;
}

static void answer(struct gputraits *traits, const char *const *names, size_t count,
                   const struct range *range, struct gputraits_result *results)
{
    if (!traits || traits->error.code) {
        for (size_t i = 0; i < count; i++)
            results[i] =
                result_unknown(traits ? traits->error.message : "There is no handle", true);
        return;
    }
    struct ask ask = {.asker = &traits->asker,
                      .names = names,
                      .count = count,
                      .results = results,
                      .range = range};
    const char *obstacle = ask_look_up(&ask) ? NULL : measure(traits, &ask);
    for (size_t i = 0; obstacle && i < count; i++) {
        struct gputraits_result *result = &results[i];
        /* An outlook is not accepted while the test of it may have hung. */
        if (result->answer == GPUTRAITS_ANSWER_YES && result->basis)
            result->answer = GPUTRAITS_ANSWER_UNKNOWN;
        if (!result->invalid && (!result->answer || result->hint))
            result_explain(result, obstacle);
    }
}

void gputraits_ask_many(struct gputraits *traits, const char *const *names, size_t count,
                        struct gputraits_result *results)
{
    answer(traits, names, count, NULL, results);
}

struct gputraits_result gputraits_ask_range(struct gputraits *traits, const char *name,
                                            double at_least, double at_most)
{
    struct gputraits_result result;
    answer(traits, &name, 1, &(struct range){at_least, at_most}, &result);
    return result;
}

struct gputraits_result gputraits_ask(struct gputraits *traits, const char *name)
{
    struct gputraits_result result;
    gputraits_ask_many(traits, &name, 1, &result);
    return result;
}

void gputraits_cancel(struct gputraits *traits)
{
    if (traits)
        atomic_number_add(&traits->cancelled, 1);
}

bool gputraits_reset(struct gputraits *traits)
{
    return traits && !traits->error.code && await_job(traits) && ask_reset(&traits->asker);
}

bool gputraits_close(struct gputraits *traits)
{
    if (!traits)
        return true;
    /* A job that is left reads the handle, so that must stay too. */
    if (!await_job(traits))
        return false;
    const bool closed = !traits->device_left;
    arena_finish(&traits->arena);
    alloc_free(traits);
    return closed;
}

const char *gputraits_answer_name(enum gputraits_result_answer answer)
{
    static const char *const names[] = {"unknown", "no", "yes", "measured", "advertised"};
    return names[(size_t)answer < ARRAY_LENGTH(names) ? answer : GPUTRAITS_ANSWER_UNKNOWN];
}

const char *gputraits_library_version(void)
{
    return GPUTRAITS_VERSION;
}
