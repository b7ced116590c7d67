#include "ask/visit.h"

#include "gpu/open.h"
#include "survey/survey.h"
#include "text/text.h"

/* On a GPU, which the program may be drawing with. */
#define SUBMISSION_CAP_NS 25e6

struct run {
    const struct visit *visit;
    struct ask *ask;
    struct report report;
    struct survey survey;
    family_set families, finished;
    struct name_list wanted; /* traits */
    family_set useful;       /* the families of those, without their prerequisites */
};

static bool is_cancelled(const struct ask *ask)
{
    return ask->should_cancel && ask->should_cancel(ask->context);
}

static const char *disturbance(const struct ask *ask)
{
    return ask->find_disturbance ? ask->find_disturbance(ask->context) : NULL;
}

const char *ask_interruption(const struct ask *ask)
{
    if (is_cancelled(ask))
        return ASK_CANCELLED;
    if (disturbance(ask))
        return disturbance(ask);
    return host_clock_ns() >= ask->deadline_ns ? ASK_OUT_OF_TIME : NULL;
}

static bool should_stop(void *ask)
{
    return ask_interruption(ask) != NULL;
}

static const struct need *need_at(const struct run *run, size_t question)
{
    const struct need *need = &run->visit->findings[question].need;
    return need->count && need->level == run->visit->level ? need : NULL;
}

/* One failure settles a question. */
static bool all_have_failed(const struct run *run)
{
    const struct report_adapter *results = &run->survey.results;
    for (size_t q = 0; q < run->ask->count; q++) {
        const struct need *need = need_at(run, q);
        bool failed = !need;
        for (size_t i = 0; need && i < need->count; i++)
            failed |= advice_weigh(trait_find(results->traits, results->trait_count,
                                              need->traits[i])) == ANSWER_NO;
        if (!failed)
            return false;
    }
    return true;
}

/* Writes the finished families' results, and `stand_in` for each wanted trait of `others`, or
 * for the first of a family that is a mere prerequisite. */
static bool save(struct run *run, family_set others, struct trait stand_in)
{
    struct arena arena = {0};
    struct report report = run->report;
    struct report_adapter adapter = {.adapter = *run->ask->asker->adapter,
                                     .altered_by = run->ask->asker->altered_by};
    const struct report_adapter *results = &run->survey.results;
    for (size_t i = 0; i < results->trait_count; i++)
        if (family_alone(catalogue_family_of(results->traits[i].name)) & run->finished)
            *report_new_trait(&adapter, &arena) = results->traits[i];
    for (size_t f = 0; f < catalogue_count(); f++) {
        const struct family *family = catalogue_at(f);
        for (size_t i = 0; family_alone(family) & others && i < family->trait_count; i++) {
            stand_in.name = family->traits[i].name;
            stand_in.probe_version = family->version;
            if (family_alone(family) & run->useful
                    ? name_index(run->wanted.names, run->wanted.count, stand_in.name) >= 0
                    : i == 0)
                *report_new_trait(&adapter, &arena) = stand_in;
        }
    }
    report.families = families_names(run->finished | others, &arena);
    report.adapters = &adapter;
    report.adapter_count = 1;
    const bool saved = cache_write(run->visit->cache, run->visit->place, &report);
    arena_finish(&arena);
    return saved;
}

static bool mark(struct run *run, family_set families)
{
    return save(run, families,
                (struct trait){.status = TRAIT_SKIPPED,
                               .reason = TRAIT_WENT_DOWN "this probe was running, or only the "
                                                         "program that ran it did"});
}

static bool open_device(struct ask *ask, struct error *error)
{
    const struct asker *asker = ask->asker;
    const bool on_cpu = asker->adapter->identity.type == ADAPTER_CPU;
    const struct gpu_params params = {.should_cancel = should_stop,
                                      .context = ask,
                                      .submission_cap_ns = on_cpu ? 0 : SUBMISSION_CAP_NS};
    if (!ask->gpu)
        ask->gpu = gpu_create(asker->backend, asker->source, asker->adapter, &params, error);
    return ask->gpu != NULL;
}

/* Gives null, or why it stopped early. `error` is set if that is the adapter's doing. */
static const char *take_steps(struct run *run, struct error *error)
{
    struct ask *ask = run->ask;
    struct schedule schedule = schedule_for(run->families, ask->asker->adapter);
    schedule.overlaps = true;
    for (struct step step; !all_have_failed(run) && schedule_next(&schedule, &step);) {
        if (should_stop(ask))
            return ask_interruption(ask);
        /* The kernels of a later family can end the program too. */
        const bool compiling = step.rehearsed || (ask->gpu && gpu_may_be_compiling(ask->gpu));
        if (!mark(run, family_alone(step.family) | (compiling ? schedule.left : 0)))
            return ASK_UNWRITABLE;
        if (step.family && ask->on_progress)
            ask->on_progress(ask->context, (double)(schedule.begun - 1) / (double)schedule.count,
                             step.family->name);
        if (!open_device(ask, error))
            return "The adapter could not be opened";
        run->survey.params.gpu = ask->gpu;
        survey_take(&run->survey, &step);
        if (gpu_cancelled(ask->gpu) || disturbance(ask))
            return ask_interruption(ask);
        run->finished |= family_alone(step.family);
        if (gpu_broken(ask->gpu)) {
            error_set(error, ERROR_ADAPTER_FAILED, "%s", gpu_failure_reason(ask->gpu));
            return "The adapter could not be used any more";
        }
    }
    return NULL;
}

/* Replaces the marker. What was not reached counts as a try, unless the caller cancelled. */
static bool conclude(struct run *run, const char *obstacle, const struct error *error)
{
    const bool counts = obstacle && !is_cancelled(run->ask);
    const family_set unreached = counts ? run->useful & ~run->finished : 0;
    run->report.complete = !obstacle;
    const struct trait stand_in = {.status = error->code ? TRAIT_SKIPPED : TRAIT_INCONCLUSIVE,
                                   .reason = error->code ? error->message
                                                         : "the run ended before this probe did"};
    const struct storage *storage = &run->ask->asker->storage;
    if (!unreached && !(run->finished & run->useful)) {
        storage->remove(storage->context, run->visit->place);
        return true;
    }
    if (save(run, unreached, stand_in))
        return true;
    /* A disk that had room for the marker may have room to count the try. */
    run->finished = 0;
    run->report.complete = false;
    save(run, run->useful,
         (struct trait){.status = TRAIT_INCONCLUSIVE, .reason = "its result could not be saved"});
    return false;
}

const char *visit_make(const struct visit *visit)
{
    if (should_stop(visit->ask))
        return ask_interruption(visit->ask);
    if (!cache_choose_place(visit->cache, visit->place)) {
        *visit->place = '\0';
        return "Nothing was probed, since the cache is full";
    }
    struct run run = {.visit = visit, .ask = visit->ask};
    report_init(&run.report);
    for (size_t q = 0; q < run.ask->count; q++) {
        const struct need *need = need_at(&run, q);
        for (size_t i = 0; need && i < need->count; i++) {
            run.families |= families_for(need->traits[i]);
            name_list_add(&run.wanted, need->traits[i], &run.report.arena);
            run.useful |= family_alone(catalogue_family_of(need->traits[i]));
        }
    }
    run.report.level = visit->level;
    run.report.seed = run.ask->asker->seed;
    run.survey.params = (struct probe_params){.level = visit->level,
                                              .seed = run.report.seed,
                                              .wanted = run.wanted,
                                              .hints = {.level = FINDING_LEVEL_HINT},
                                              .process = "an application's process"};
    struct error error = {0};
    const char *obstacle = take_steps(&run, &error);
    if (run.ask->gpu) /* Under the marker, in case the compiler never returns. */
        gpu_finish_compiling(run.ask->gpu);
    if (!conclude(&run, obstacle, &error))
        obstacle = ASK_UNWRITABLE;
    *visit->place = '\0';
    survey_finish(&run.survey);
    report_finish(&run.report);
    return obstacle;
}
