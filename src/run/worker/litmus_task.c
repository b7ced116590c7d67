/* Runs a part of a suite, for run/litmus_job.c. */
#include "litmus/suite_json.h"
#include "probes/progress/suite.h"
#include "run/worker/task.h"

#include <assert.h>

static void send_result(const struct litmus_result *result)
{
    struct json_writer writer = task_begin_result();
    for (unsigned mapping = 0; mapping < MAPPING_COUNT; mapping++)
        json_write_integer(&writer, litmus_mapping_names[mapping], result->stalls[mapping]);
    json_write_integer(&writer, "confirmed", result->confirmed);
    json_write_integer(&writer, "workgroups", result->workgroups);
    json_write_number(&writer, "longest_submission_ns", result->longest_submission_ns);
    task_send_result(&writer);
}

static const char *with_hint(const char *doubt, struct arena *arena)
{
    if (doubt == suite_lacks_occupancy)
        return arena_format(arena, "%s; give --workgroups", doubt);
    if (doubt == suite_too_slow)
        return arena_format(arena, "%s; try fewer --workgroups", doubt);
    return doubt;
}

enum failure litmus_task(struct gpu *gpu, const struct json *input)
{
    struct arena arena = {0};
    struct suite_params params = {
        .gpu = gpu,
        .plan = {.mappings = json_uint32(input, "mappings"),
                 .iterations = json_uint32(input, "iterations"),
                 .workgroups = json_uint32(input, "workgroups"),
                 .seed = json_uint32(input, "seed")},
        .on_result = send_result,
    };
    json_boolean(input, "separate", &params.plan.separate);
    struct litmus_program *programs = NULL;
    const struct json tests = json_required(input, "tests", JSON_ARRAY);
    for (struct json test = {0}; json_next(&tests, &test, JSON_OBJECT);) {
        programs = arena_grow(&arena, programs, params.count, sizeof *programs);
        programs[params.count++] = litmus_read_program(&test);
    }
    params.programs = programs;
    assert(json_ok(input));

    const char *doubt = NULL;
    const enum failure failure = suite_run(&params, &doubt);
    if (doubt && !failure) {
        struct json_writer writer = task_begin_result();
        json_write_string(&writer, "doubt", with_hint(doubt, &arena));
        task_send_result(&writer);
    }
    arena_finish(&arena);
    return failure;
}
