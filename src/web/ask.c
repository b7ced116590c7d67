/* The browser's front to ask/ask.h. */
#include "web/call.h"

#include "advice/advice.h"
#include "ask/ask.h"
#include "ask/cache.h"
#include "base/libc.h"
#include "report/report_json.h"
#include "survey/schedule.h"
#include "web/backend.h"
#include "web/storage.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* A browser does not tell when the driver changes, so a pass or a figure is kept only this long. */
enum { LIFETIME_SECONDS = 7 * 24 * 60 * 60 };

struct subject {
    struct runtime_facts facts;
    struct adapter adapter;
    struct asker asker;
};

static bool read_subject(struct call *call, struct subject *subject)
{
    const struct json *request = &call->request;
    const struct json told = json_required(request, "adapter", JSON_OBJECT);
    subject->facts = browser_facts(&told, &call->arena);
    subject->adapter = browser_adapter(&subject->facts, &call->arena);
    subject->asker = (struct asker){
        .backend = &browser_backend,
        .source = &subject->facts,
        .adapter = &subject->adapter,
        .build = json_string(request, "build", &call->arena),
        .seed = libc_entropy(), /* Each call counts as a launch. */
        .storage = browser_storage,
        .options = {.overrides = json_string(request, "overrides", &call->arena),
                    .budget_ms = json_uint32(request, "budgetMs"),
                    .accept = json_uint32(request, "accept")},
    };
    json_boolean(request, "neverProbe", &subject->asker.options.never_probe);
    const char *obstacle = runtime_obstacle(&subject->facts);
    if (obstacle)
        json_fail(request, "adapter", "%s", obstacle);
    return json_ok(request);
}

/* A fault may show only now and then, so a new run that passes must not replace it. */
static bool outlasts_its_run(const struct trait *trait)
{
    return cache_turns_off(trait) || advice_weigh(trait) == ANSWER_NO;
}

/* Leaves only the traits that outlast the run, and tells whether there were others. */
static bool cut_down(struct report_adapter *adapter)
{
    const size_t count = adapter->trait_count;
    adapter->trait_count = 0;
    for (size_t i = 0; i < count; i++)
        if (outlasts_its_run(&adapter->traits[i]))
            adapter->traits[adapter->trait_count++] = adapter->traits[i];
    return adapter->trait_count < count;
}

static void save_remains(struct cache *cache, size_t place)
{
    struct report *report = &cache->runs[place].report;
    char name[CACHE_NAME_BYTES];
    cache_name_place(cache, place, name);
    report->complete = false;
    if (!(report->adapters->trait_count ? cache_write(cache, name, report)
                                        : browser_storage.remove(NULL, name)))
        js_fail("The browser's storage cannot be written.");
}

/* Gives false if a run has expired and another call holds the lock. A run from the future has
 * expired too, since the clock was wrong and its age is not known. */
static bool try_to_expire(const struct asker *asker, time_t since)
{
    const bool locked = browser_storage.lock(NULL) == LOCK_TAKEN;
    char oldest[REPORT_TIME_SIZE], now[REPORT_TIME_SIZE];
    report_format_time(since, oldest);
    report_format_time(time(NULL), now);
    struct cache *cache = cache_read(asker);
    cache_parse(cache);
    bool done = true;
    for (size_t i = 0; i < cache->count; i++) {
        const struct report *report = &cache->runs[i].report;
        const bool expired = cache->runs[i].current && (strcmp(report->started_at, oldest) < 0 ||
                                                        strcmp(report->started_at, now) > 0);
        if (!expired || !cut_down(report->adapters))
            continue;
        if (locked)
            save_remains(cache, i);
        done = locked;
    }
    cache_destroy(cache);
    if (locked)
        browser_storage.unlock(NULL);
    return done;
}

void call_expire(struct call *call)
{
    enum { POLL_MS = 20, MOST_POLLS = 250 };
    struct subject subject;
    uint64_t loaded_at = 0;
    json_integer(&call->request, "loadedAt", JSON_MAX_INTEGER, &loaded_at);
    if (!read_subject(call, &subject))
        return;
    time_t since = time(NULL) - LIFETIME_SECONDS;
    /* An adapter with no name may be another GPU than that of the last visit. */
    if (!subject.facts.name)
        since = MAXIMUM(since, (time_t)loaded_at);
    for (int polls = 0; !try_to_expire(&subject.asker, since); polls++) {
        if (polls == MOST_POLLS)
            js_fail("Another tab of this site is probing. Wait for it, or close it.");
        host_sleep_ms(POLL_MS);
    }
}

static bool should_cancel(void *context)
{
    (void)context;
    return js_interruption() == INTERRUPTED_BY_CALLER;
}

/* Stop is a disturbance too, since it abandons the compiler and so makes the family fail. The
 * caller is then told that the run was cancelled, and never sees this sentence. */
static const char *find_disturbance(void *context)
{
    (void)context;
    return js_interruption() ? "The tab was hidden, and a browser holds back the work of such a tab"
                             : NULL;
}

static void on_progress(void *context, double fraction, const char *family)
{
    (void)context;
    js_progress(fraction, family, catalogue_family(family)->summary);
}

static void write_advice(struct json_writer *writer, const struct advice *advice)
{
    json_write_string(writer, "question", advice->question);
    json_write_string(writer, "covers", advice->covers);
    json_begin_array(writer, "needs");
    for (const char *const *need = advice_needs(advice, true); *need; need++) {
        json_begin_object(writer, NULL);
        json_write_string(writer, "name", *need);
        json_write_string(writer, "meaning", catalogue_trait(*need)->meaning);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_result(struct json_writer *writer, const char *name,
                         const struct gputraits_result *result)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "name", name);
    json_write_integer(writer, "answer", result->answer);
    json_write_integer(writer, "outlook", result->outlook);
    json_write_integer(writer, "basis", result->basis);
    json_write_integer(writer, "source", result->source);
    if (result->answer >= GPUTRAITS_ANSWER_MEASURED) {
        json_write_number(writer, "value", result->value);
        json_write_string(writer, "unit", result->unit);
        json_write_boolean(writer, "hint", result->hint);
    }
    json_write_boolean(writer, "probed", result->probed);
    json_write_boolean(writer, "invalid", result->invalid);
    json_write_string(writer, "reason", result->reason);
    if (advice_named(name))
        write_advice(writer, advice_named(name));
    json_end_object(writer);
}

/* While another tab probes, its report is a marker and says nothing yet. */
static void write_runs(struct json_writer *writer, const struct asker *asker)
{
    const bool locked = asker->storage.lock(NULL) == LOCK_TAKEN;
    struct cache *cache = cache_read(asker);
    if (locked) {
        cache_parse(cache);
        asker->storage.unlock(NULL);
    }
    family_set off = 0;
    json_begin_array(writer, "reports");
    for (const struct cached_run *run = cache->runs; run < cache->runs + cache->count; run++) {
        if (!run->current)
            continue;
        json_write_string(writer, NULL, run->text);
        const struct report_adapter *adapter = run->report.adapters;
        for (size_t i = 0; i < adapter->trait_count; i++)
            if (cache_turns_off(&adapter->traits[i]))
                off |= family_alone(catalogue_family_of(adapter->traits[i].name));
    }
    json_end_array(writer);
    const struct name_list names = families_names(off, &cache->arena);
    json_write_strings(writer, "off", names.names, names.count);
    cache_destroy(cache);
}

/* A request that names nothing asks for every advice. */
static struct name_list read_names(struct call *call)
{
    struct name_list names = {0};
    const struct json given = json_member(&call->request, "names", JSON_ARRAY);
    name_list_read(&given, &names, &call->arena);
    for (size_t i = 0; !given.node && advice_at(i); i++)
        name_list_add(&names, advice_at(i)->name, &call->arena);
    return names;
}

void call_ask(struct call *call)
{
    struct subject subject;
    const struct name_list names = read_names(call);
    struct range range = {-HUGE_VAL, HUGE_VAL};
    const bool has_lowest = json_number(&call->request, "atLeast", &range.lowest);
    const bool has_highest = json_number(&call->request, "atMost", &range.highest);
    if (!read_subject(call, &subject))
        return;
    struct ask ask = {.asker = &subject.asker,
                      .names = names.names,
                      .count = names.count,
                      .results = arena_alloc(&call->arena, names.count + 1, sizeof *ask.results),
                      .range = has_lowest || has_highest ? &range : NULL,
                      .should_cancel = should_cancel,
                      .find_disturbance = find_disturbance,
                      .on_progress = on_progress};
    if (!ask_look_up(&ask))
        ask_measure(&ask);
    ask_finish(&ask);

    identity_write(&call->reply, "identity", &subject.adapter.identity);
    json_begin_array(&call->reply, "results");
    for (size_t i = 0; i < names.count; i++)
        write_result(&call->reply, names.names[i], &ask.results[i]);
    json_end_array(&call->reply);
    write_runs(&call->reply, &subject.asker);
}

void call_reset(struct call *call)
{
    struct subject subject;
    if (read_subject(call, &subject))
        json_write_boolean(&call->reply, "done", ask_reset(&subject.asker));
}
