#include "ask/finding.h"

#include "ask/result.h"
#include "report/names.h"

#include <string.h>

enum { MOST_TRIES = 3 };

/* The policy trusts no run at a version that many builds share. The cache can tell them apart. */
static struct version pinned(struct version version)
{
    if (!version_is(&version, &version) && !version.hides_driver) {
        version.build = "the cache's";
        version.translated = false;
    }
    return version;
}

static bool same_names(const struct name_list *one, const struct name_list *other)
{
    bool same = one->count == other->count;
    for (size_t i = 0; same && i < one->count; i++)
        same = name_index(other->names, other->count, one->names[i]) >= 0;
    return same;
}

/* A run in another setting counts only if it is of another driver version, so it gives no yes. An
 * altered run counts only where the program is altered in the same way. */
static void add_run(struct knowledge *knowledge, const struct cached_run *run,
                    const struct asker *asker, const struct version *version)
{
    struct report_adapter adapter = run->report.adapters[0];
    const uint64_t order = version_of(&adapter.adapter.identity, &knowledge->arena).order;
    if (!run->current && !(order && version->order && order != version->order))
        return;
    if (run->current) /* A report's text may have been redacted. */
        adapter.adapter.identity = asker->adapter->identity;
    if (run->current || same_names(&adapter.altered_by, &asker->altered_by))
        adapter.altered_by.count = 0;
    struct report report = run->report;
    report.adapters = &adapter;
    report.adapter_count = 1;
    knowledge_add_report(knowledge, &report, SOURCE_LOCAL);
    if (run->current)
        knowledge->records[knowledge->record_count - 1].version = *version;
}

/* A built-in run was made on a plain driver, so it gives an altered one no pass and no figure. */
static void set_aside_built_in(struct knowledge *knowledge, const struct version *version)
{
    for (size_t i = 0; i < knowledge->record_count; i++) {
        struct record *record = &knowledge->records[i];
        if (!version_is(&record->version, version))
            continue;
        record->weights.holds = 0;
        record->extent = arena_alloc(&knowledge->arena, 1, sizeof *record->extent);
    }
}

static bool add_overrides(struct knowledge *knowledge, const char *origin, const char *text,
                          struct error *error)
{
    if (!text)
        return true;
    char *without_comments = arena_string(&knowledge->arena, text);
    cJSON_Minify(without_comments);
    if (knowledge_add_overrides(knowledge, without_comments, strlen(without_comments), error))
        return true;
    error_prefix(error, "The overrides in %s are faulty", origin);
    return false;
}

static bool gather(struct knowledge *knowledge, const struct cache *cache,
                   const struct inquiry *inquiry, struct error *error)
{
    const struct gputraits_options *options = &cache->asker->options;
    if (knowledge->fault)
        return FAIL(error, ERROR_STORAGE, "%s", knowledge->fault);
    knowledge->accept = acceptance_of(options->accept);
    if (options->ignore_built_in_runs) {
        knowledge->records = NULL;
        knowledge->record_count = 0;
        knowledge->families = (struct family_list){0};
    }
    if (cache->asker->altered_by.count)
        set_aside_built_in(knowledge, &inquiry->version);
    for (size_t i = 0; i < cache->count; i++)
        if (cache->runs[i].report.adapter_count)
            add_run(knowledge, &cache->runs[i], cache->asker, &inquiry->version);
    knowledge_arrange(knowledge);
    return add_overrides(knowledge, "the options", options->overrides, error) &&
           add_overrides(knowledge, "the cache folder's overrides.json", cache->overrides, error);
}

/* What the current runs made of one trait. */
struct attempts {
    bool concluded, needs_standard, failed_now;
    unsigned failed;
    const struct trait *latest; /* of those that failed */
};

static bool concludes(const struct trait *trait)
{
    return advice_weigh(trait) != ANSWER_UNKNOWN || trait->status == TRAIT_UNSUPPORTED ||
           (trait->status == TRAIT_MEASURED && !trait->noisy);
}

static struct attempts attempts_at(const struct cache *cache, const char *name, enum level level)
{
    struct attempts attempts = {0};
    for (const struct cached_run *run = cache->runs; run < cache->runs + cache->count; run++) {
        const struct report_adapter *adapter = run->report.adapters;
        const struct trait *trait =
            run->current ? trait_find(adapter->traits, adapter->trait_count, name) : NULL;
        if (!trait || run->report.level < level)
            continue;
        if (concludes(trait)) {
            attempts.concluded = true;
        } else if (run->report.level == LEVEL_QUICK && trait->reason &&
                   strstr(trait->reason, FINDING_LEVEL_HINT)) {
            attempts.needs_standard = true;
            continue;
        } else {
            attempts.failed++;
            attempts.failed_now |= run->report.seed == cache->asker->seed;
        }
        if (!concludes(trait) || trait->status == TRAIT_UNSUPPORTED)
            attempts.latest = trait;
    }
    return attempts;
}

/* A result for which one of the families must not run again; or null. */
static const struct trait *find_danger(const struct cache *cache, family_set families)
{
    for (const struct cached_run *run = cache->runs; run < cache->runs + cache->count; run++) {
        for (size_t i = 0; run->current && i < run->report.adapters->trait_count; i++) {
            const struct trait *trait = &run->report.adapters->traits[i];
            if (cache_turns_off(trait) && family_alone(catalogue_family_of(trait->name)) & families)
                return trait;
        }
    }
    return NULL;
}

static void explain_attempts(struct finding *finding, const struct attempts *attempts,
                             struct arena *arena)
{
    const struct trait *trait = attempts->latest;
    if (attempts->failed >= MOST_TRIES)
        result_explain(&finding->result, "It is not tried again until the driver changes");
    else if (!attempts->concluded)
        result_explain(&finding->result, "A later launch may try again");
    result_explain(&finding->result,
                   arena_format(arena, "%s was not settled: %s", trait->name,
                                trait->reason ? trait->reason : trait_status_names[trait->status]));
}

/* An answer needs all of its traits, so giving up on one gives up on the rest. */
static void narrow_need(struct finding *finding, const struct cache *cache, struct arena *arena)
{
    struct need *need = &finding->need;
    const struct trait *danger = find_danger(cache, need_families(need));
    if (danger) {
        finding->marked = trait_was_left_out(danger);
        need->count = 0;
        /* An outlook is not accepted on a machine that did not get through the test of it. */
        if (finding->result.answer == GPUTRAITS_ANSWER_YES)
            finding->result.answer = GPUTRAITS_ANSWER_UNKNOWN;
        result_explain(&finding->result,
                       arena_format(arena, "The %s probe is off until the driver changes, since %s",
                                    catalogue_family_of(danger->name)->name,
                                    finding->marked ? "an earlier launch ended while it ran"
                                                    : "the device was lost while it ran"));
        return;
    }
    for (size_t i = 0; i < need->count; i++)
        if (attempts_at(cache, need->traits[i], need->level).needs_standard)
            need->level = LEVEL_STANDARD;
    struct attempts worst = {0};
    size_t kept = 0;
    for (size_t i = 0; i < need->count; i++) {
        const struct attempts attempts = attempts_at(cache, need->traits[i], need->level);
        if (!attempts.concluded)
            need->traits[kept++] = need->traits[i];
        finding->postponed |= attempts.failed_now && !attempts.concluded;
        if (attempts.latest && (!worst.latest || attempts.failed > worst.failed))
            worst = attempts;
    }
    need->count = worst.failed >= MOST_TRIES || finding->postponed ? 0 : kept;
    if (worst.latest)
        explain_attempts(finding, &worst, arena);
}

/* Starts a knowledge, and gives its question of that name. `built_in` serves for any advice. */
static const struct question *pose(struct knowledge *knowledge, const char *name,
                                   const struct inquiry *inquiry, struct knowledge *built_in)
{
    if (advice_named(name)) {
        if (!built_in->question_count)
            knowledge_init(built_in, NULL);
        knowledge_init_from(knowledge, built_in, &inquiry->key);
    } else {
        knowledge_init(knowledge, name);
    }
    const struct question *question = knowledge->questions;
    while (strcmp(question->name, name) != 0)
        question++;
    return question;
}

struct finding finding_for(const struct cache *cache, const char *name, const struct range *range,
                           struct knowledge *built_in)
{
    struct finding finding = {0};
    struct arena arena = {0};
    struct inquiry inquiry = inquiry_of(&cache->asker->adapter->identity, &arena);
    inquiry.advertised = cache->asker->adapter->advertised;
    inquiry.range = range;
    inquiry.version = pinned(inquiry.version);
    struct knowledge knowledge;
    const struct question *question = pose(&knowledge, name, &inquiry, built_in);
    struct error error;
    if (gather(&knowledge, cache, &inquiry, &error)) {
        const struct candidates candidates = candidates_for(&knowledge, &inquiry, &arena);
        /* Every record came with its particulars, so none is asked of a supplier. */
        const struct reply reply = reply_to(&candidates, question, NULL, &arena);
        finding.result = result_of(&reply, &arena);
        finding.need = need_of(&candidates, &reply);
        narrow_need(&finding, cache, &arena);
    } else {
        finding.result = result_unknown(error.message, true);
    }
    arena_finish(&arena);
    knowledge_finish(&knowledge);
    return finding;
}
