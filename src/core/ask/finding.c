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

/* The current runs count although they may be altered, since the program itself is altered in the
 * same way. Of other settings, only those count that the policy knows for another version. */
static void add_runs(struct knowledge *knowledge, const struct cache *cache,
                     const struct inquiry *inquiry)
{
    for (size_t i = 0; i < cache->count; i++) {
        const struct cached_run *run = &cache->runs[i];
        if (!run->report.adapter_count)
            continue;
        struct report_adapter adapter = run->report.adapters[0];
        struct report report = run->report;
        report.adapters = &adapter;
        report.adapter_count = 1;
        if (run->current) {
            adapter.adapter.identity = *inquiry->identity;
            adapter.altered_by.count = 0;
            knowledge_add_report(knowledge, &report, SOURCE_LOCAL);
            knowledge->records[knowledge->record_count - 1].version = inquiry->version;
            continue;
        }
        const uint64_t order = version_of(&adapter.adapter.identity, &knowledge->arena).order;
        if (order && inquiry->version.order && order != inquiry->version.order)
            knowledge_add_report(knowledge, &report, SOURCE_LOCAL);
    }
}

static bool add_overrides(struct knowledge *knowledge, const char *origin, const char *text,
                          size_t length, struct error *error)
{
    if (!text || knowledge_add_overrides(knowledge, text, length, error))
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
    add_runs(knowledge, cache, inquiry);
    knowledge_arrange(knowledge);
    return add_overrides(knowledge, "the options", options->overrides,
                         options->overrides ? strlen(options->overrides) : 0, error) &&
           add_overrides(knowledge, "the cache folder's overrides.json", cache->overrides,
                         cache->overrides_length, error);
}

/* What the current runs made of one trait. */
struct attempts {
    bool concluded, needs_standard;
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
            if ((trait_was_left_out(trait) || trait->failure == FAILURE_DEVICE_LOST) &&
                family_alone(catalogue_family_of(trait->name)) & families)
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
        if (attempts.latest && (!worst.latest || attempts.failed > worst.failed))
            worst = attempts;
    }
    need->count = worst.failed >= MOST_TRIES ? 0 : kept;
    if (worst.latest)
        explain_attempts(finding, &worst, arena);
}

struct finding finding_for(const struct cache *cache, const char *name)
{
    struct finding finding = {0};
    struct knowledge knowledge;
    knowledge_init(&knowledge, name);
    struct arena arena = {0};
    struct inquiry inquiry = inquiry_of(&cache->asker->adapter->identity, &arena);
    inquiry.advertised = cache->asker->adapter->advertised;
    inquiry.version = pinned(inquiry.version);
    struct error error;
    if (gather(&knowledge, cache, &inquiry, &error)) {
        const struct candidates candidates = candidates_for(&knowledge, &inquiry, &arena);
        /* Every record came with its particulars, so none is asked of a supplier. */
        const struct reply reply = reply_to(&candidates, knowledge.questions, NULL, &arena);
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
