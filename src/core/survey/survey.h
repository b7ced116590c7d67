/* Probes one open device, step by step, and collects its traits. A whole use:
 *
 *     struct survey survey = {.params = {.gpu = gpu, .level = LEVEL_QUICK}};
 *     struct schedule schedule = schedule_for(families_for(name), gpu_adapter(gpu));
 *     for (struct step step; schedule_next(&schedule, &step);)
 *         if (survey_take(&survey, &step) == FAILURE_DEVICE_LOST)
 *             break;
 *     ... survey.results.traits ...
 *     survey_finish(&survey);
 *
 * Between steps, a caller records durably what is about to run, or stops. */
#pragma once

#include "probes/run.h"
#include "survey/schedule.h"

struct survey {
    /* Its `earlier` is not read. Its `emit` may be null. */
    struct probe_params params;
    /* The traits so far, on which later steps build. To carry on where another process left off,
     * add its traits with report_new_trait(). */
    struct report_adapter results;
    struct arena arena;
};

/* Gives the adapter's failure, as probe_run() does. A rehearsal has none. */
enum failure survey_take(struct survey *survey, const struct step *step);

void survey_finish(struct survey *survey);
