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

/* A browser does not tell when the driver changes, so what was measured is kept only this long. */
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

/* What keeps a family off does not expire, so the run is cut down to that. */
static bool expire_run(const struct cache *cache, size_t place)
{
    struct report_adapter *adapter = cache->runs[place].report.adapters;
    const size_t count = adapter->trait_count;
    adapter->trait_count = 0;
    for (size_t i = 0; i < count; i++)
        if (cache_turns_off(&adapter->traits[i]))
            adapter->traits[adapter->trait_count++] = adapter->traits[i];
    char name[CACHE_NAME_BYTES];
    cache_name_place(cache, place, name);
    /* An empty text is a free place, and a missing one would hide those after it. */
    if (!adapter->trait_count)
        return cache->asker->storage.write(NULL, name, "", false);
    return adapter->trait_count == count || cache_write(cache, name, &cache->runs[place].report);
}

static void expire_runs(const struct asker *asker)
{
    char oldest[REPORT_TIME_SIZE];
    report_format_time(time(NULL) - LIFETIME_SECONDS, oldest);
    struct cache *cache = cache_read(asker);
    cache_parse(cache);
    for (size_t i = 0; i < cache->count; i++) {
        const struct cached_run *run = &cache->runs[i];
        if (run->current && strcmp(run->report.started_at, oldest) < 0 && !expire_run(cache, i))
            js_fail("The browser's storage cannot be written.");
    }
    cache_destroy(cache);
}

static bool should_cancel(void *context)
{
    (void)context;
    return js_interruption() == INTERRUPTED_BY_CALLER;
}

/* Stopping counts too, since it abandons the compiler and so makes the family fail. */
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

/* Without any, every advice. */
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
    expire_runs(&subject.asker);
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
