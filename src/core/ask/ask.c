#include "ask/ask.h"

#include "ask/memo.h"
#include "ask/result.h"
#include "ask/visit.h"
#include "base/alloc.h"
#include "gpu/open.h"

/* One at each level, and one more where a quick run shows that it needs the standard level. */
enum { MOST_VISITS = 3 };
enum { DEFAULT_BUDGET_MS = 30000, LOCK_POLL_MS = 5 };

#define NO_MEMORY "Memory ran out"

struct work {
    struct ask *ask;
    struct cache *cache;
    struct finding *findings;
    struct knowledge built_in;
    bool locked, settled;
    char marker[CACHE_NAME_BYTES]; /* the name of a report that is one, or empty */
};

/* Gives the whole question as a text to file its result under, or null if it cannot be asked. */
static const char *check_question(const char *name, const struct range *range,
                                  struct gputraits_result *refusal, struct arena *arena)
{
    struct error error;
    if (!name || !(advice_named(name) || catalogue_trait(name)))
        *refusal = result_unknown(
            arena_format(arena, "There is no advice or trait named '%.127s'", name ? name : ""),
            true);
    else if (!range)
        return name;
    else if (range_check(name, *range, &error))
        return arena_format(arena, "%s %.17g %.17g", name, range->lowest, range->highest);
    else
        *refusal = result_unknown(error.message, true);
    return NULL;
}

/* Reads the cache afresh and fills the findings and results. */
static void find_all(struct work *work)
{
    struct ask *ask = work->ask;
    if (work->cache)
        cache_destroy(work->cache);
    else
        work->findings = alloc_zeroed(ask->count, sizeof *work->findings);
    struct cache *cache = work->cache = cache_read(ask->asker);
    const bool never_probe = ask->asker->options.never_probe;
    bool parsed = false;
    work->settled = true;
    for (size_t i = 0; i < ask->count; i++) {
        struct finding *finding = &work->findings[i];
        const char *name = ask->names[i];
        *finding = (struct finding){0};
        const char *question = check_question(name, ask->range, &finding->result, &cache->arena);
        if (question && !memo_find(cache, question, &finding->result)) {
            if (!parsed)
                cache_parse(cache);
            parsed = true;
            *finding = finding_for(cache, name, ask->range, &work->built_in);
            if (never_probe && finding->need.count)
                result_explain(&finding->result, "Probing is turned off");
            const bool open = finding->need.count || (finding->marked && !work->locked);
            if (open && !never_probe)
                work->settled = false;
            else if (!finding->result.invalid && !finding->postponed)
                memo_add(cache, question, &finding->result);
        }
        ask->results[i] = finding->result;
    }
}

static void end_work(struct work *work)
{
    cache_destroy(work->cache);
    alloc_free(work->findings);
    knowledge_finish(&work->built_in);
}

static void fail_all(struct ask *ask)
{
    for (size_t i = 0; i < ask->count; i++)
        ask->results[i] = result_unknown(NO_MEMORY, false);
}

static void look_up(void *context)
{
    struct work *work = context;
    find_all(work);
    end_work(work);
}

bool ask_look_up(struct ask *ask)
{
    const uint32_t budget_ms = ask->asker->options.budget_ms;
    ask->deadline_ns = host_clock_ns() + 1e6 * (budget_ms ? budget_ms : DEFAULT_BUDGET_MS);
    struct work work = {.ask = ask};
    if (alloc_guard(look_up, NULL, &work))
        return work.settled;
    fail_all(ask);
    return true;
}

/* Gives null, or why it could not. */
static const char *take_lock(struct work *work)
{
    const struct storage *storage = &work->ask->asker->storage;
    for (;;) {
        const enum lock_outcome outcome = storage->lock(storage->context);
        work->locked = outcome == LOCK_TAKEN;
        if (outcome != LOCK_BUSY)
            return work->locked ? NULL : ASK_UNWRITABLE;
        if (ask_interruption(work->ask))
            return "Another launch is probing, and has not finished";
        host_sleep_ms(LOCK_POLL_MS);
    }
}

static void release_lock(struct work *work)
{
    const struct storage *storage = &work->ask->asker->storage;
    if (work->locked)
        storage->unlock(storage->context);
    work->locked = false;
}

/* Takes the highest level that is needed, since a run there may meet the other needs too. */
static bool choose_level(const struct work *work, enum level *level)
{
    bool found = false;
    for (size_t q = 0; q < work->ask->count; q++) {
        const struct need *need = &work->findings[q].need;
        if (need->count && (!found || need->level > *level))
            *level = need->level;
        found |= need->count > 0;
    }
    return found;
}

static void measure(void *context)
{
    struct work *work = context;
    struct ask *ask = work->ask;
    const char *obstacle = take_lock(work);
    find_all(work);
    struct visit visit = {.ask = ask, .findings = work->findings, .place = work->marker};
    for (int visits = 0; visits < MOST_VISITS && !obstacle && choose_level(work, &visit.level);
         visits++) {
        visit.cache = work->cache;
        obstacle = visit_make(&visit);
        find_all(work);
    }
    release_lock(work);
    for (size_t i = 0; i < ask->count; i++) {
        if (obstacle && (work->findings[i].need.count || work->findings[i].postponed))
            result_explain(&ask->results[i], obstacle);
        ask->results[i].probed = ask->gpu != NULL;
    }
    end_work(work);
}

/* The probe is not to blame when memory runs out, so its marker is removed. */
static void abandon(void *context)
{
    struct work *work = context;
    const struct storage *storage = &work->ask->asker->storage;
    ask_finish(work->ask);
    if (*work->marker)
        storage->remove(storage->context, work->marker);
    release_lock(work);
}

void ask_measure(struct ask *ask)
{
    struct work work = {.ask = ask};
    if (!alloc_guard(measure, abandon, &work))
        fail_all(ask);
}

void ask_finish(struct ask *ask)
{
    if (ask->gpu && gpu_broken(ask->gpu) && gpu_failure(ask->gpu) != FAILURE_DEVICE_LOST)
        ask->device_left = true;
    gpu_destroy(ask->gpu);
    ask->gpu = NULL;
}

struct reset {
    const struct asker *asker;
    bool done;
};

static void clear(void *context)
{
    struct reset *reset = context;
    struct cache *cache = cache_read(reset->asker);
    reset->done = cache_clear(cache);
    cache_destroy(cache);
}

bool ask_reset(const struct asker *asker)
{
    const struct storage *storage = &asker->storage;
    if (storage->lock(storage->context) != LOCK_TAKEN)
        return false;
    struct reset reset = {.asker = asker};
    const bool done = alloc_guard(clear, NULL, &reset) && reset.done;
    storage->unlock(storage->context);
    return done;
}
