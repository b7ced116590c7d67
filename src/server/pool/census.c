#include "server/pool/census.h"

#include "base/alloc.h"
#include "base/sorted.h"
#include "report/browser.h"
#include "server/pool/terms.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Each kind of node in a tree starts with what it is sought by. */
struct known_identity {
    int64_t id;
    struct identity identity;
    struct census_release *release;
};

struct known_verdict_set {
    int64_t id;
    const struct mark *marks;
    size_t figure_count;
};

static int compare_ids(const void *one, const void *other)
{
    return ORDER(*(const int64_t *)one, *(const int64_t *)other);
}

static int compare_texts(const void *one, const void *other)
{
    return strcmp(one, other);
}

static int compare_releases(const void *first, const void *second)
{
    const struct census_release *one = first, *other = second;
    const int order = strcmp(one->device->id, other->device->id);
    return order ? order : version_compare(&one->version, &other->version);
}

static void *find(void *const *tree, const void *sought, ordering *compare)
{
    void **node = tfind(sought, tree, compare);
    return node ? *node : NULL;
}

static void *insert(struct census *census, void **tree, const void *item, size_t size,
                    ordering *compare)
{
    void *copy = memcpy(arena_alloc(&census->arena, 1, size), item, size);
    if (!tsearch(copy, tree, compare))
        abort();
    return copy;
}

struct census *census_create(void)
{
    return alloc_zeroed(1, sizeof(struct census));
}

static void leave_to_arena(void *node)
{
    (void)node;
}

static void free_ballots(void *release)
{
    free(((struct census_release *)release)->ballots);
}

void census_destroy(struct census *census)
{
    tdestroy(census->releases, free_ballots);
    tdestroy(census->submitters, leave_to_arena);
    tdestroy(census->identities, leave_to_arena);
    tdestroy(census->verdict_sets, leave_to_arena);
    tdestroy(census->devices, leave_to_arena);
    arena_finish(&census->arena);
    free(census);
}

static struct submitter *submitter_of(struct census *census, const char *key)
{
    struct submitter fresh = {0};
    snprintf(fresh.key, sizeof fresh.key, "%s", key);
    struct submitter *found = find(&census->submitters, &fresh, compare_texts);
    return found ? found : insert(census, &census->submitters, &fresh, sizeof fresh, compare_texts);
}

void census_add_ruling(struct census *census, const char *key, enum trust trust)
{
    submitter_of(census, key)->trust = trust;
    census->rulings++;
}

static void name_device(const struct key *key, char id[DEVICE_ID_SIZE])
{
    struct json_writer writer = {0};
    json_write_strings(&writer, NULL, (const char *[]){key->api, key->name, key->driver, key->os},
                       4);
    json_write_integer(&writer, NULL, key->vendor);
    json_write_integer(&writer, NULL, key->device);
    json_write_integer(&writer, NULL, key->driver_id);
    json_write_string(&writer, NULL, *key->runtime ? key->runtime : NULL);
    char digest[ENVELOPE_HEX_SIZE];
    envelope_digest(writer.text, writer.length, digest);
    json_writer_finish(&writer);
    memcpy(id, digest, DEVICE_ID_SIZE - 1);
}

static struct census_device *device_of(struct census *census, const struct identity *identity)
{
    struct arena *arena = &census->arena, scratch = {0};
    struct census_device fresh = {.key = key_of(identity, &scratch)};
    name_device(&fresh.key, fresh.id);
    arena_finish(&scratch);
    struct census_device *device = find(&census->devices, &fresh, compare_texts);
    if (device)
        return device;
    fresh.key = key_of(identity, arena);
    fresh.words = terms_device_text(&fresh.key, arena);
    device = insert(census, &census->devices, &fresh, sizeof fresh, compare_texts);
    census->by_name = arena_grow(arena, census->by_name, census->device_count, sizeof(void *));
    census->by_ids = arena_grow(arena, census->by_ids, census->device_count, sizeof(void *));
    census->by_name[census->device_count] = census->by_ids[census->device_count] = device;
    census->device_count++;
    return device;
}

void census_add_identity(struct census *census, int64_t id, const struct identity *identity)
{
    struct census_device *device = device_of(census, identity);
    const struct census_release fresh = {.device = device,
                                         .version = version_of(identity, &census->arena),
                                         .number = census->release_count,
                                         .next = device->releases};
    struct known_identity known = {
        .id = id,
        .identity = adapter_copy(&(struct adapter){.identity = *identity}, &census->arena).identity,
        .release = find(&census->releases, &fresh, compare_releases),
    };
    if (!known.release) {
        known.release = device->releases =
            insert(census, &census->releases, &fresh, sizeof fresh, compare_releases);
        census->release_count++;
    }
    insert(census, &census->identities, &known, sizeof known, compare_ids);
}

void census_add_verdict_set(struct census *census, int64_t id, const struct report_adapter *results)
{
    struct known_verdict_set known = {.id = id, .marks = pool_marks(results, &census->arena)};
    for (size_t i = 0; i < results->trait_count; i++)
        known.figure_count += results->traits[i].status == TRAIT_MEASURED;
    insert(census, &census->verdict_sets, &known, sizeof known, compare_ids);
}

static bool remove_ballot(struct census *census, struct census_release *release, int64_t serial)
{
    for (size_t i = 0; i < release->count; i++)
        if (release->ballots[i].serial == serial) {
            release->ballots[i] = release->ballots[--release->count];
            census->ballot_count--;
            return true;
        }
    return false;
}

bool census_add_ballot(struct census *census, const struct feed_ballot *ballot)
{
    const struct known_identity *known = find(&census->identities, &ballot->identity, compare_ids);
    if (!known)
        return false;
    struct census_release *release = known->release;
    release->changes++;
    if (ballot->retracted)
        return remove_ballot(census, release, ballot->serial);
    const struct known_verdict_set *verdict_set =
        find(&census->verdict_sets, &ballot->verdict_set, compare_ids);
    if (!verdict_set || verdict_set->figure_count != ballot->figure_count)
        return false;
    if (release->count == release->capacity) {
        release->capacity += release->capacity / 2 + 1;
        release->ballots = alloc_resize(release->ballots, release->capacity, sizeof(struct ballot));
    }
    struct arena *arena = &census->arena;
    release->ballots[release->count++] = (struct ballot){
        .serial = ballot->serial,
        .submitter = submitter_of(census, ballot->key),
        .network = ballot->network,
        .level = ballot->level,
        .identity = &known->identity,
        .marks = verdict_set->marks,
        .figures = memcpy(arena_alloc(arena, ballot->figure_count, sizeof(double)), ballot->figures,
                          ballot->figure_count * sizeof(double)),
        .report_id = arena_string(arena, ballot->report_id),
        .started_at = arena_string(arena, ballot->started_at),
    };
    census->ballot_count++;
    return true;
}

static const struct key *key_at(const void *entry)
{
    return &(*(struct census_device *const *)entry)->key;
}

static int compare_by_ids(const void *one, const void *other)
{
    return key_compare(key_at(one), key_at(other));
}

static int compare_by_name(const void *one, const void *other)
{
    const int order = strcmp(key_at(one)->name, key_at(other)->name);
    return order ? order : compare_by_ids(one, other);
}

static void sort_newcomers(const struct census *census, struct census_device **devices,
                           ordering *compare)
{
    enum { MOST_INSERTED = 256 };
    if (census->device_count - census->sorted_count > MOST_INSERTED) {
        qsort(devices, census->device_count, sizeof(void *), compare);
        return;
    }
    for (size_t i = census->sorted_count; i < census->device_count; i++) {
        struct census_device *newcomer = devices[i];
        sorted_insert(devices, i, sizeof(void *), &newcomer, compare);
    }
}

void census_settle(struct census *census)
{
    sort_newcomers(census, census->by_name, compare_by_name);
    sort_newcomers(census, census->by_ids, compare_by_ids);
    census->sorted_count = census->device_count;
}

const struct census_device *census_find(const struct census *census, const char *id)
{
    return find(&census->devices, id, compare_texts);
}

static int compare_vendors(const void *one, const void *other)
{
    return ORDER(key_at(one)->vendor, key_at(other)->vendor);
}

static int compare_both_ids(const void *one, const void *other)
{
    const int order = compare_vendors(one, other);
    return order ? order : ORDER(key_at(one)->device, key_at(other)->device);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(key_at(one)->name, key_at(other)->name);
}

/* `compare` is a coarser form of the order that `devices` are in. */
static struct device_span span_of(const struct census *census, struct census_device *const *devices,
                                  const struct key *key, ordering *compare)
{
    if (!census->device_count)
        return (struct device_span){0};
    const struct census_device *sought = &(struct census_device){.key = *key};
    const size_t first =
        sorted_seek(devices, census->device_count, sizeof(void *), &sought, compare);
    size_t end = first;
    while (end < census->device_count && compare(&devices[end], &sought) == 0)
        end++;
    return (struct device_span){devices + first, devices + end};
}

struct device_span census_candidates(const struct census *census, const struct key *asked)
{
    return key_seeks_ids(asked) ? span_of(census, census->by_ids, asked, compare_both_ids)
                                : span_of(census, census->by_name, asked, compare_names);
}

struct device_span census_of_vendor(const struct census *census, uint32_t vendor)
{
    return span_of(census, census->by_ids, &(struct key){.vendor = vendor}, compare_vendors);
}

struct device_span census_after(const struct census *census, const struct census_device *device)
{
    if (!census->device_count)
        return (struct device_span){0};
    const size_t first = device ? sorted_seek(census->by_name, census->device_count, sizeof(void *),
                                              &device, compare_by_name) +
                                      1
                                : 0;
    return (struct device_span){census->by_name + first, census->by_name + census->device_count};
}

bool census_is_heard(const struct census_release *release)
{
    for (size_t i = 0; i < release->count; i++)
        if (release->ballots[i].submitter->trust != TRUST_BANNED)
            return true;
    return false;
}

bool census_has_heard_of(const struct census *census, const struct identity *identity)
{
    struct arena arena = {0};
    struct census_device device = {.key = key_of(identity, &arena)};
    name_device(&device.key, device.id);
    const struct census_release sought = {.device = &device,
                                          .version = version_of(identity, &arena)};
    const struct census_release *release = find(&census->releases, &sought, compare_releases);
    arena_finish(&arena);
    return release && census_is_heard(release);
}

size_t census_copy_ballots(const struct census_release *release, struct ballot *ballots)
{
    size_t count = 0;
    for (size_t i = 0; i < release->count; i++) {
        ballots[count] = release->ballots[i];
        struct ballot *ballot = &ballots[count];
        ballot->trust = ballot->submitter->trust;
        /* Not even a trusted key knows which device and driver its browser ran on. */
        if (ballot->trust == TRUST_TRUSTED && identity_is_from_browser(ballot->identity))
            ballot->trust = TRUST_NONE;
        count += ballot->trust != TRUST_BANNED;
    }
    return count;
}
