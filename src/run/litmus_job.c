#include "run/litmus_job.h"

/* A task has a deadline, so it gets no more than this many runs of a test. */
enum { RUNS_PER_TASK = 40000, MOST_TESTS_PER_TASK = 1000 };

struct litmus_job {
    const struct litmus_job_params *params;
    struct litmus_scorecard *scorecard;
    size_t task_end; /* the first test after those of the running task */
    size_t *done;
};

static const char *next_part(void *context)
{
    struct litmus_job *job = context;
    const struct litmus_job_params *params = job->params;
    if (job->scorecard->unfinished || job->scorecard->count == params->file->count)
        return NULL;
    const size_t tests = CLAMP(RUNS_PER_TASK / params->plan.iterations, 1, MOST_TESTS_PER_TASK);
    job->task_end = MINIMUM(job->scorecard->count + tests, params->file->count);
    return "litmus";
}

static void write_input(void *context, struct json_writer *writer)
{
    const struct litmus_job *job = context;
    const struct litmus_plan *plan = &job->params->plan;
    json_write_integer(writer, "mappings", plan->mappings);
    json_write_integer(writer, "iterations", plan->iterations);
    json_write_integer(writer, "workgroups", plan->workgroups);
    json_write_integer(writer, "seed", plan->seed);
    json_write_boolean(writer, "separate", plan->separate);
    json_begin_array(writer, "tests");
    for (size_t i = job->scorecard->count; i < job->task_end; i++) {
        json_begin_object(writer, NULL);
        litmus_write_program(writer, &job->params->file->tests[i].test.program);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void take_result(void *context, const struct json *message)
{
    struct litmus_job *job = context;
    struct litmus_scorecard *scorecard = job->scorecard;
    scorecard->unfinished = json_string(message, "doubt", &job->params->report->arena);
    if (scorecard->unfinished || scorecard->count == job->task_end)
        return;
    struct litmus_result *result = &scorecard->results[scorecard->count++];
    for (unsigned mapping = 0; mapping < MAPPING_COUNT; mapping++)
        result->stalls[mapping] = json_uint32(message, litmus_mapping_names[mapping]);
    result->confirmed = json_uint32(message, "confirmed");
    result->workgroups = json_uint32(message, "workgroups");
    json_number(message, "longest_submission_ns", &result->longest_submission_ns);
    job->params->on_test(job->params->context, scorecard, ++*job->done);
}

static bool end_part(void *context, enum failure failure, const char *reason)
{
    struct litmus_job *job = context;
    if (job->scorecard->count < job->task_end && !job->scorecard->unfinished)
        job->scorecard->unfinished = arena_string(&job->params->report->arena,
                                                  reason ? reason : "the worker gave no result");
    return failure || job->scorecard->count;
}

struct litmus_scorecard *litmus_job_run(struct supervisor *supervisor,
                                        const struct litmus_job_params *params)
{
    struct report *report = params->report;
    struct arena *arena = &report->arena;
    struct litmus_scorecard *scorecards =
        arena_alloc(arena, report->adapter_count, sizeof *scorecards);
    struct litmus_job *states = arena_alloc(arena, report->adapter_count, sizeof *states);
    struct job *jobs = arena_alloc(arena, report->adapter_count, sizeof *jobs);
    size_t done = 0;
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct adapter *adapter = &report->adapters[i].adapter;
        scorecards[i].identity = &adapter->identity;
        scorecards[i].results =
            arena_alloc(arena, params->file->count, sizeof *scorecards->results);
        states[i] =
            (struct litmus_job){.params = params, .scorecard = &scorecards[i], .done = &done};
        jobs[i] = (struct job){.adapter_index = adapter->local.index,
                               .kind = "litmus",
                               .level = LEVEL_THOROUGH,
                               .next = next_part,
                               .write_input = write_input,
                               .result = take_result,
                               .end = end_part,
                               .context = &states[i]};
    }
    supervisor_run(supervisor, jobs, report->adapter_count);
    return scorecards;
}
