#include "server/pool/excerpt.h"

#include "report/report.h"

#include <stdlib.h>
#include <string.h>

static struct name_list split_words(const char *text, struct arena *arena)
{
    struct name_list words = {0};
    char *rest = arena_string(arena, key_fold(text, arena));
    for (const char *word; (word = strsep(&rest, " \t"));)
        if (*word)
            name_list_add(&words, word + (strncmp(word, "0x", 2) == 0 ? 2 : 0), arena);
    return words;
}

static bool has_words(const struct census_device *device, const struct name_list *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (!strstr(device->words, words->names[i]))
            return false;
    return true;
}

static void add_device(struct excerpt *excerpt, const struct census_device *known)
{
    struct arena *arena = &excerpt->arena;
    struct excerpt_device device = {.id = known->id};
    for (const struct census_release *from = known->releases; from; from = from->next) {
        if (!census_is_heard(from))
            continue;
        struct excerpt_release release = {
            .ballots = arena_alloc(arena, from->count, sizeof(struct ballot)),
        };
        release.count = census_copy_ballots(from, release.ballots);
        device.releases = arena_grow(arena, device.releases, device.release_count, sizeof release);
        device.releases[device.release_count++] = release;
        device.ballot_count += release.count;
    }
    if (!device.release_count)
        return;
    excerpt->devices = arena_grow(arena, excerpt->devices, excerpt->device_count, sizeof device);
    excerpt->devices[excerpt->device_count++] = device;
}

static void add_matches(struct excerpt *excerpt, const struct search *search)
{
    const struct census *census = excerpt->census;
    const char *id = search->id ? search->id : search->after;
    const struct census_device *named = id ? census_find(census, id) : NULL;
    if (id && !named)
        return;
    if (search->id) {
        add_device(excerpt, named);
        return;
    }
    const struct name_list words = split_words(search->words, &excerpt->arena);
    for (struct device_span span = census_after(census, named);
         span.first != span.end && !excerpt->more; span.first++) {
        if (has_words(*span.first, &words))
            add_device(excerpt, *span.first);
        excerpt->more = search->limit && excerpt->device_count > search->limit;
    }
    excerpt->device_count -= excerpt->more;
}

static int latest_first(const void *first, const void *second)
{
    const struct excerpt_release *one = first, *other = second;
    return version_compare(&other->version, &one->version);
}

/* One version can be written in several ways, of which a stranger must not choose. */
static void arrange_releases(struct excerpt_device *device, struct arena *arena)
{
    for (size_t i = 0; i < device->release_count; i++) {
        struct excerpt_release *release = &device->releases[i];
        const struct ballot *namer = pool_namer(release->ballots, release->count);
        release->version = version_of(namer->identity, arena);
        release->trusted = namer->trust == TRUST_TRUSTED;
    }
    qsort(device->releases, device->release_count, sizeof *device->releases, latest_first);
}

bool excerpt_take(struct excerpt *excerpt, struct mirror *mirror, const struct search *search,
                  struct error *error)
{
    *excerpt = (struct excerpt){.census = mirror_lock(mirror, error)};
    if (!excerpt->census)
        return false;
    excerpt->revision = excerpt->census->revision;
    add_matches(excerpt, search);
    mirror_unlock(mirror);
    for (size_t i = 0; i < excerpt->device_count; i++)
        arrange_releases(&excerpt->devices[i], &excerpt->arena);
    return true;
}

void excerpt_finish(struct excerpt *excerpt)
{
    mirror_release(excerpt->census);
    arena_finish(&excerpt->arena);
}

const struct excerpt_release *excerpt_foremost(const struct excerpt_device *device)
{
    for (size_t i = 0; i < device->release_count; i++)
        if (device->releases[i].trusted)
            return &device->releases[i];
    return device->releases;
}

struct pooled excerpt_pool(const struct excerpt_release *release, const bool *wanted,
                           struct arena *arena)
{
    return pool(release->ballots, release->count, wanted, arena);
}

struct pooled excerpt_identify(const struct excerpt_release *release, struct arena *arena)
{
    return excerpt_pool(release, arena_alloc(arena, pool_trait_count(), sizeof(bool)), arena);
}
