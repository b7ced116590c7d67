/* Takes one step of a survey, for run/probe_job.c. */
#include "report/names.h"
#include "report/report_json.h"
#include "run/worker/task.h"
#include "survey/survey.h"

#include <assert.h>

static void emit(void *context, const struct trait *trait)
{
    (void)context;
    struct json_writer result = task_begin_result();
    trait_write(&result, trait, NULL);
    task_send_result(&result);
}

enum failure probe_task(struct gpu *gpu, const struct json *input)
{
    struct survey survey = {0};
    survey.params = (struct probe_params){
        .gpu = gpu,
        .level = (enum level)json_choice(input, "level", level_names, LEVEL_COUNT, LEVEL_QUICK),
        .seed = json_uint32(input, "seed"),
        .hints = {.device_loss = "--allow-device-loss runs it",
                  .level = "--level standard runs it"},
        .process = "a command-line process",
        .emit = emit,
    };
    json_boolean(input, "allow_device_loss", &survey.params.allow_device_loss);
    const struct json earlier = json_required(input, "earlier", JSON_OBJECT);
    for (struct json member = {0}; json_next(&earlier, &member, JSON_OBJECT);)
        trait_read(&member, report_new_trait(&survey.results, &survey.arena), &survey.arena);
    const char *family = json_string(input, "family", &survey.arena);
    struct step step = {.family = family ? catalogue_family(family) : NULL};
    json_integer(input, "rehearsed", UINT64_MAX, &step.rehearsed);
    assert((step.family || step.rehearsed) && json_ok(input));

    const enum failure failure = survey_take(&survey, &step);
    survey_finish(&survey);
    return failure;
}
