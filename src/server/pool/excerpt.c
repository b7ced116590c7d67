#include "server/pool/excerpt.h"

#include "base/alloc.h"
#include "server/pool/terms.h"

#include <stdlib.h>

/* The version comes from pool_namer(), so an untrusted key cannot override a trusted one's. */
static bool release_fits(const struct census_release *release, const struct terms *terms)
{
    if (!census_is_heard(release))
        return false;
    if (!terms->versions.count)
        return true;
    struct ballot *ballots = alloc_resize(NULL, release->count, sizeof *ballots);
    const size_t count = census_copy_ballots(release, ballots);
    const bool fits = terms_fit_version(terms, pool_namer(ballots, count)->identity);
    free(ballots);
    return fits;
}

static bool device_fits(const struct census_device *device, const struct terms *terms)
{
    if (!terms_fit_device(terms, device->words))
        return false;
    for (const struct census_release *release = device->releases; release; release = release->next)
        if (release_fits(release, terms))
            return true;
    return false;
}

static void add_device(struct excerpt *excerpt, const struct census_device *known,
                       const struct terms *terms)
{
    struct arena *arena = &excerpt->arena;
    struct excerpt_device device = {.id = known->id};
    for (const struct census_release *from = known->releases; from; from = from->next) {
        if (!census_is_heard(from))
            continue;
        struct excerpt_release release = {
            .ballots = arena_alloc(arena, from->count, sizeof(struct ballot)),
            .sought = release_fits(from, terms),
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
    const struct terms terms = terms_read(search->words, &excerpt->arena);
    if (search->id) {
        add_device(excerpt, named, &terms);
        return;
    }
    for (struct device_span span = census_after(census, named);
         span.first != span.end && (search->counts || !excerpt->more); span.first++) {
        if (!device_fits(*span.first, &terms) || excerpt->total++ < search->skip)
            continue;
        if (search->limit && excerpt->device_count == search->limit)
            excerpt->more = true;
        else
            add_device(excerpt, *span.first, &terms);
    }
}

static int latest_first(const void *first, const void *second)
{
    const struct excerpt_release *one = first, *other = second;
    return version_compare(&other->version, &one->version);
}

/*
 * Sorts the releases. One version can be spelt in several ways, and pool_namer() chooses which is
 * shown, so that an untrusted key cannot override a trusted one.
 */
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
    const struct excerpt_release *foremost = NULL;
    for (size_t i = 0; i < device->release_count; i++) {
        const struct excerpt_release *release = &device->releases[i];
        if (release->sought && (!foremost || (release->trusted && !foremost->trusted)))
            foremost = release;
    }
    return foremost;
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
