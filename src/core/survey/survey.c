#include "survey/survey.h"

static void collect(void *context, const struct trait *trait)
{
    struct survey *survey = context;
    *report_new_trait(&survey->results, &survey->arena) = trait_copy(trait, &survey->arena);
    if (survey->params.emit)
        survey->params.emit(survey->params.context, trait);
}

enum failure survey_take(struct survey *survey, const struct step *step)
{
    survey->results.adapter = *gpu_adapter(survey->params.gpu);
    struct probe_params params = survey->params;
    params.earlier = survey->results.traits;
    params.earlier_count = survey->results.trait_count;
    params.emit = collect;
    params.context = survey;
    if (step->family)
        return probe_run(step->family, &params);
    for (size_t i = 0; i < catalogue_count(); i++)
        if (step->rehearsed >> i & 1)
            probe_rehearse(catalogue_at(i), &params);
    /* Waited for here, so that a compiler's crash is never put down to another family. */
    if (!step->overlaps)
        gpu_finish_compiling(params.gpu);
    return FAILURE_NONE;
}

void survey_finish(struct survey *survey)
{
    arena_finish(&survey->arena);
    *survey = (struct survey){0};
}
