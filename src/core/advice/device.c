#include "advice/device.h"

#include <stdlib.h>

bool record_is_hearsay(const struct record *record)
{
    return record->source == SOURCE_CROWD ||
           (record->source != SOURCE_LOCAL && key_is_of_browser(&record->key));
}

static int compare_records(const void *first, const void *second)
{
    const struct record *one = first, *other = second;
    int order = key_compare(&one->key, &other->key);
    order = order ? order : version_compare(&one->version, &other->version);
    order = order ? order : (int)one->source - (int)other->source;
    order = order ? order : (int)other->level - (int)one->level;
    return order ? order : (one->handle < other->handle) - (one->handle > other->handle);
}

static void merge_records(struct release *release)
{
    struct weights *sum = &release->weights;
    for (size_t i = 0; i < release->record_count; i++) {
        const struct weights *weights = &release->records[i].weights;
        sum->violated |= weights->violated;
        sum->failed_to_run |= weights->failed_to_run;
        sum->skipped |= weights->skipped;
        sum->disputed |= weights->disputed;
    }
    for (size_t i = 0; i < release->record_count; i++) {
        const struct record *record = &release->records[i];
        /* A dispute in one repository stands against the passes in another too. */
        const bool of_crowd = record->source == SOURCE_CROWD;
        const trait_set holds = record->weights.holds & ~(of_crowd ? sum->disputed : 0);
        sum->holds |= holds;
        sum->hinted |= record->weights.hinted & ~sum->disputed;
        if (of_crowd || record->level >= LEVEL_STANDARD)
            release->proven |= holds & ~record->weights.quick_only & ~sum->violated;
    }
}

struct faults release_faults(const struct release *release)
{
    const struct weights *weights = &release->weights;
    return (struct faults){
        .violated = weights->violated,
        .disputed = weights->disputed,
        .untested = weights->failed_to_run | (weights->skipped & ~weights->holds),
    };
}

bool faults_overlap(struct faults one, struct faults other)
{
    return one.violated & other.violated || one.disputed & other.disputed ||
           one.untested & other.untested;
}

static struct faults joined(struct faults one, struct faults other)
{
    return (struct faults){.violated = one.violated | other.violated,
                           .disputed = one.disputed | other.disputed,
                           .untested = one.untested | other.untested};
}

/* A fault may show only now and then, so the few trials of a quick run do not clear one. */
static struct faults cleared(struct faults faults, const struct release *passed)
{
    return (struct faults){.violated = faults.violated & ~passed->proven,
                           .disputed = faults.disputed & ~passed->proven,
                           .untested = faults.untested & ~passed->weights.holds};
}

/* A pass clears only the faults of lower orders. Nothing is known to be later than a version that
 * has no order, so its faults are never cleared. */
static void sum_faults(struct device *device)
{
    struct release *releases = device->releases;
    struct faults lasting = {0}, earlier = {0}, onward = {0};
    for (size_t first = 0, end; first < device->release_count; first = end) {
        const uint64_t order = releases[first].version.order;
        struct faults here = {0};
        for (end = first; end < device->release_count && releases[end].version.order == order;
             end++) {
            here = joined(here, release_faults(&releases[end]));
            if (!releases[end].version.hides_driver)
                earlier = cleared(earlier, &releases[end]);
        }
        lasting = order ? lasting : here;
        earlier = joined(earlier, joined(here, lasting));
        for (size_t i = first; i < end; i++)
            releases[i].uncleared = earlier;
    }
    for (size_t i = device->release_count; i--;)
        releases[i].onward = onward = joined(onward, release_faults(&releases[i]));
}

/* A stranger can claim any type, so that counts only until someone vouches for the device, and then
 * a claim to be one of the risky types stands. */
static void note_record(struct device *device, const struct record *record)
{
    const bool vouched = !record_is_hearsay(record) || record->weights.holds;
    if (!device->vouched &&
        (vouched || record->type == ADAPTER_CPU || record->type == ADAPTER_INTEGRATED))
        device->type = record->type;
    else if (vouched && device->type != record->type)
        device->type = ADAPTER_TYPE_UNKNOWN;
    device->vouched |= vouched;
    device->held |= record->weights.holds;
    device->hinted |= record->weights.hinted;
    /* A GPU's device ID of zero is shared: all of Asahi's are 0x10005:0, as is llvmpipe. */
    device->known_by_ids |= record->key.vendor && record->key.vendor != VENDOR_APPLE &&
                            (record->key.device || (vouched && record->type == ADAPTER_CPU));
}

struct device_list devices_of(struct record *records, size_t count, struct arena *arena)
{
    if (count)
        qsort(records, count, sizeof *records, compare_records);
    struct device_list list = {0};
    struct release *const releases = arena_alloc(arena, count, sizeof *releases), *next = releases;
    struct device *device = NULL;
    for (size_t i = 0; i < count; i++) {
        struct record *record = &records[i];
        if (!device || key_compare(&device->key, &record->key) != 0) {
            list.devices = arena_grow(arena, list.devices, list.count, sizeof *device);
            device = &list.devices[list.count++];
            *device = (struct device){.key = record->key, .releases = next};
        }
        if (!device->release_count || version_compare(&next[-1].version, &record->version) != 0) {
            *next++ = (struct release){.version = record->version, .records = record};
            device->release_count++;
        }
        next[-1].record_count++;
        note_record(device, record);
    }
    for (struct release *release = releases; release != next; release++)
        merge_records(release);
    for (size_t i = 0; i < list.count; i++)
        sum_faults(&list.devices[i]);
    return list;
}

/* How many of a device's releases have this order or a lower one. */
static size_t count_up_to(const struct device *device, uint64_t order)
{
    size_t low = 0, high = device->release_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (device->releases[middle].version.order <= order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct history device_history(const struct device *device, const struct version *version)
{
    const struct release *releases = device->releases;
    const size_t end = count_up_to(device, version->order);
    struct history history = {.version = version,
                              .reach = version->order ? end : device->release_count};
    /* Several releases are this version where only some name the OS's. One with passes is taken, so
     * that a stranger cannot put an empty one in its place. */
    trait_set violated_here = 0;
    size_t first = end;
    for (; first && releases[first - 1].version.order == version->order; first--) {
        const struct release *release = &releases[first - 1];
        history.uncleared = joined(history.uncleared, release_faults(release));
        if (!version_is(&release->version, version))
            continue;
        violated_here |= release->weights.violated;
        if (!history.exact || !history.exact->weights.holds)
            history.exact = release;
    }
    /* A version that has no order could be any, and is taken for the latest. */
    const size_t earlier_count = version->order ? first : device->release_count;
    if (earlier_count)
        history.uncleared = joined(history.uncleared, releases[earlier_count - 1].uncleared);
    if (history.exact)
        history.uncleared = cleared(history.uncleared, history.exact);
    history.uncleared.violated |= violated_here;
    if (end < device->release_count)
        history.later = releases[end].onward;
    return history;
}
