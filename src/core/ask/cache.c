#include "ask/cache.h"

#include "advice/advice.h"
#include "advice/key.h"
#include "base/alloc.h"
#include "base/hash.h"
#include "probes/catalogue.h"
#include "report/report_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Runs of other settings stay until there are this many, so that a program that goes back and forth
 * between two settings is not probed each time. */
enum { RUNS_KEPT = 8, HASH_DIGITS = 16 };

#define ID_MEMBER "\"id\": \""
#define NO_CHECKSUM "0000000000000000"

static uint64_t hash_device(const struct identity *identity, struct arena *arena)
{
    const struct key key = key_of(identity, arena);
    return hash_text(arena_format(arena, "%s\n%.*s\n%s\n%s\n%" PRIx32 "\n%" PRIx32, key.api,
                                  (int)strcspn(key.runtime, " "), key.runtime, key.name, key.driver,
                                  key.vendor, key.device));
}

static uint64_t hash_setting(const struct asker *asker)
{
    struct json_writer writer = {0};
    json_begin_object(&writer, NULL);
    identity_write(&writer, "identity", &asker->adapter->identity);
    json_write_string(&writer, "api_version", asker->adapter->advertised.api_version);
    json_write_string(&writer, "build", asker->build);
    json_write_strings(&writer, "altered_by", asker->altered_by.names, asker->altered_by.count);
    for (size_t i = 0; i < catalogue_count(); i++)
        json_write_integer(&writer, catalogue_at(i)->name, catalogue_at(i)->version);
    const uint64_t hash = hash_text(writer.text);
    json_writer_finish(&writer);
    return hash;
}

void cache_name(const struct cache *cache, const char *ending, char name[CACHE_NAME_BYTES])
{
    snprintf(name, CACHE_NAME_BYTES, "gputraits-%016" PRIx64 "%s", cache->device, ending);
}

void cache_name_place(const struct cache *cache, size_t place, char name[CACHE_NAME_BYTES])
{
    char ending[32];
    snprintf(ending, sizeof ending, "-%u.json", (unsigned)place + 1);
    cache_name(cache, ending, name);
}

bool cache_turns_off(const struct trait *trait)
{
    return trait_was_left_out(trait) || trait->failure == FAILURE_DEVICE_LOST;
}

struct cache *cache_read(const struct asker *asker)
{
    const struct storage *storage = &asker->storage;
    struct cache *cache = alloc_zeroed(1, sizeof *cache);
    cache->asker = asker;
    cache->device = hash_device(&asker->adapter->identity, &cache->arena);
    cache->contents = cache->setting = hash_setting(asker);
    /* A cancelled run leaves its place empty, so the runs end only at two empty places. */
    for (size_t place = 0; place < MINIMUM(cache->count + 2, CACHE_MAX_RUNS); place++) {
        char name[CACHE_NAME_BYTES];
        cache_name_place(cache, place, name);
        const char *text = storage->read(storage->context, name, &cache->arena);
        cache->runs[place].text = text ? text : "";
        if (!text)
            continue;
        cache->count = place + 1;
        cache->contents = hash_more(cache->contents, text);
    }
    cache->overrides = storage->read(storage->context, "overrides.json", &cache->arena);
    if (cache->overrides)
        cache->contents = hash_more(hash_more(cache->contents, "overrides"), cache->overrides);
    return cache;
}

/* Where the ID starts in the text of a report; null if it has none of the cache's length. */
static char *find_id(char *text)
{
    char *member = strstr(text, ID_MEMBER);
    char *id = member ? member + strlen(ID_MEMBER) : NULL;
    return id && strcspn(id, "\"") == 2 * HASH_DIGITS + 1 ? id : NULL;
}

static void format_hash(uint64_t hash, char digits[HASH_DIGITS + 1])
{
    snprintf(digits, HASH_DIGITS + 1, "%016" PRIx64, hash);
}

/* Puts the checksum of the text into its ID. */
static void seal(char *text, char *id)
{
    char *place = id + HASH_DIGITS + 1, digits[HASH_DIGITS + 1];
    memset(place, '0', HASH_DIGITS);
    format_hash(hash_text(text), digits);
    memcpy(place, digits, HASH_DIGITS);
}

void cache_parse(struct cache *cache)
{
    char setting[HASH_DIGITS + 1];
    format_hash(cache->setting, setting);
    for (size_t i = 0; i < cache->count; i++) {
        struct cached_run *run = &cache->runs[i];
        char *sealed = arena_string(&cache->arena, run->text), *id = find_id(sealed);
        if (!id)
            continue;
        seal(sealed, id);
        struct error ignored;
        run->current = strcmp(sealed, run->text) == 0 &&
                       report_parse(run->text, strlen(run->text), &run->report, &ignored) &&
                       run->report.adapter_count && strncmp(id, setting, HASH_DIGITS) == 0;
    }
}

void cache_destroy(struct cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        report_finish(&cache->runs[i].report);
    arena_finish(&cache->arena);
    alloc_free(cache);
}

bool cache_choose_place(const struct cache *cache, char name[CACHE_NAME_BYTES])
{
    size_t chosen = cache->count;
    const char *oldest = NULL;
    for (size_t i = 0; i < cache->count; i++) {
        const struct cached_run *run = &cache->runs[i];
        const bool damaged = !run->report.adapter_count;
        const char *time = damaged ? "" : run->report.started_at;
        const bool spare = damaged || (!run->current && cache->count >= RUNS_KEPT);
        if (spare && (!oldest || strcmp(time, oldest) < 0)) {
            chosen = i;
            oldest = time;
        }
    }
    cache_name_place(cache, chosen, name);
    return chosen < CACHE_MAX_RUNS;
}

bool cache_write(const struct cache *cache, const char *name, const struct report *report)
{
    char id[2 * HASH_DIGITS + 2];
    snprintf(id, sizeof id, "%016" PRIx64 "-" NO_CHECKSUM, cache->setting);
    struct report named = *report;
    named.id = id;
    struct json_writer writer = {.indented_depth = REPORT_INDENTED_DEPTH};
    report_write(&writer, &named, advice_write);
    seal(writer.text, find_id(writer.text));
    const struct storage *storage = &cache->asker->storage;
    const bool written = storage->write(storage->context, name, writer.text, true);
    json_writer_finish(&writer);
    return written;
}

bool cache_clear(const struct cache *cache)
{
    const struct storage *storage = &cache->asker->storage;
    bool cleared = true;
    for (size_t place = 0; place < CACHE_MAX_RUNS; place++) {
        char name[CACHE_NAME_BYTES];
        cache_name_place(cache, place, name);
        cleared &= storage->remove(storage->context, name);
    }
    return cleared;
}
