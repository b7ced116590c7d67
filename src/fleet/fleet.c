#include "fleet/fleet.h"

#include "base/sorted.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Separates the fields of a map's key. This byte never occurs in UTF-8. */
#define APART "\xff"

static struct column *add_column(struct fleet *fleet, struct column column)
{
    column.index = fleet->column_count++;
    fleet->columns[column.index] = column;
    *map_place(&fleet->column_by_name, column.name) = &fleet->columns[column.index];
    return &fleet->columns[column.index];
}

void fleet_init(struct fleet *fleet)
{
    *fleet = (struct fleet){.column_capacity = FLEET_MOST_UNKNOWN_TRAITS};
    for (size_t i = 0; advice_at(i); i++)
        fleet->column_capacity++;
    for (size_t i = 0; catalogue_at(i); i++)
        fleet->column_capacity += catalogue_at(i)->trait_count;
    fleet->columns = arena_alloc(&fleet->arena, fleet->column_capacity, sizeof *fleet->columns);
    for (size_t i = 0; advice_at(i); i++)
        add_column(fleet, (struct column){.name = advice_at(i)->name, .advice = advice_at(i)});
    for (size_t i = 0; catalogue_at(i); i++) {
        for (size_t j = 0; j < catalogue_at(i)->trait_count; j++) {
            const struct trait_declaration *trait = &catalogue_at(i)->traits[j];
            add_column(fleet, (struct column){
                                  .name = trait->name, .declared = trait, .unit = trait->unit});
        }
    }
}

void fleet_finish(struct fleet *fleet)
{
    map_finish(&fleet->column_by_name);
    map_finish(&fleet->machines);
    map_finish(&fleet->adapters);
    arena_finish(&fleet->arena);
    *fleet = (struct fleet){0};
}

static const struct column *column_of(struct fleet *fleet, const struct trait *trait)
{
    const struct column *column = map_find(&fleet->column_by_name, trait->name);
    if (column)
        return column;
    if (fleet->column_count == fleet->column_capacity) {
        fleet->traits_left_out = true;
        return NULL;
    }
    return add_column(fleet, (struct column){.name = arena_string(&fleet->arena, trait->name),
                                             .unit = arena_string(&fleet->arena, trait->unit)});
}

static const struct fleet_release *release_at(const void *entry)
{
    return *(const struct fleet_release *const *)entry;
}

static int compare_devices(const void *first, const void *second)
{
    const struct fleet_device *one = release_at(first)->device, *other = release_at(second)->device;
    int order = strcmp(one->key.name, other->key.name);
    order = order ? order : key_compare(&one->key, &other->key);
    return order ? order : one->altered - other->altered;
}

static int compare_releases(const void *one, const void *other)
{
    const int order = compare_devices(one, other);
    return order ? order : version_compare(&release_at(one)->version, &release_at(other)->version);
}

/* Null if there is none that `compare` takes for the same. */
static struct fleet_release *find(const struct fleet *fleet, const struct fleet_release *sought,
                                  ordering *compare)
{
    struct fleet_release **releases = fleet->releases;
    const size_t index =
        sorted_seek(releases, fleet->release_count, sizeof(void *), &sought, compare);
    return index < fleet->release_count && compare(&releases[index], &sought) == 0 ? releases[index]
                                                                                   : NULL;
}

/* Null for a new device once there is no room for its releases. */
static const struct fleet_device *
device_of(struct fleet *fleet, const struct report_adapter *adapter, struct arena *scratch)
{
    const bool altered = adapter->altered_by.count > 0;
    const struct fleet_device sought = {key_of(&adapter->adapter.identity, scratch), altered};
    const struct fleet_release *known =
        find(fleet, &(struct fleet_release){.device = &sought}, compare_devices);
    if (known || fleet->release_count == FLEET_MOST_RELEASES)
        return known ? known->device : NULL;
    struct fleet_device *device = arena_alloc(&fleet->arena, 1, sizeof *device);
    *device = (struct fleet_device){key_of(&adapter->adapter.identity, &fleet->arena), altered};
    fleet->device_count++;
    return device;
}

static struct fleet_release *release_of(struct fleet *fleet, const struct fleet_device *device,
                                        const struct report *report, const struct adapter *adapter,
                                        struct arena *scratch)
{
    const struct fleet_release sought = {.device = device,
                                         .version = version_of(&adapter->identity, scratch)};
    struct fleet_release *release = find(fleet, &sought, compare_releases);
    if (release || fleet->release_count == FLEET_MOST_RELEASES)
        return release;
    struct arena *arena = &fleet->arena;
    release = arena_alloc(arena, 1, sizeof *release);
    *release = (struct fleet_release){.device = device,
                                      .identity = adapter_copy(adapter, arena).identity,
                                      .version = version_of(&adapter->identity, arena),
                                      .last_seen = arena_string(arena, report->started_at)};
    fleet->releases = arena_grow(arena, fleet->releases, fleet->release_count, sizeof(void *));
    sorted_insert(fleet->releases, fleet->release_count++, sizeof(void *), &release,
                  compare_releases);
    return release;
}

static bool lacks_only_results(const struct verdict *verdict, const struct report_adapter *adapter)
{
    for (size_t i = 0; i < verdict->because_count; i++)
        if (trait_find(adapter->traits, adapter->trait_count, verdict->because[i]))
            return false;
    return true;
}

/* `machine` is null for a tally of history, which names none. */
static void add_to_tally(struct fleet *fleet, struct tally *tally,
                         const struct report_adapter *adapter, const char *machine)
{
    struct arena *arena = &fleet->arena;
    if (!tally->total++)
        tally->cells = arena_alloc(arena, fleet->column_capacity, sizeof *tally->cells);
    for (size_t i = 0; advice_at(i); i++) {
        const struct verdict verdict = advice_derive(advice_at(i), adapter);
        if (machine || !lacks_only_results(&verdict, adapter))
            cell_add_outcome(&tally->cells[i], verdict.answer, machine, arena);
    }
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        const struct column *column = column_of(fleet, trait);
        if (!column)
            continue;
        struct cell *cell = &tally->cells[column->index];
        cell_add_outcome(cell, trait->status, machine, arena);
        if (trait->status == TRAIT_MEASURED && !trait->noisy && isfinite(trait->value))
            cell_add_figure(cell, trait->value, machine, arena);
    }
}

/* Marks a key as seen, and says whether it was new. */
static bool is_first(struct map *seen, const char *key)
{
    const size_t count = seen->count;
    map_place(seen, key);
    return seen->count > count;
}

/* Tells identical adapters in one machine apart, by PCI address or else by their order. */
static const char *slot_of(const struct report *report, const struct fleet_device *const *devices,
                           size_t index, struct arena *scratch)
{
    const char *address = report->adapters[index].adapter.local.pci_address;
    size_t earlier_twins = 0;
    for (size_t i = 0; i < index; i++)
        earlier_twins += devices[i] == devices[index];
    return address ? address : arena_format(scratch, "#%zu", earlier_twins);
}

void fleet_add(struct fleet *fleet, const struct report *report, bool imported)
{
    struct arena scratch = {0};
    const bool nameless = imported && !report->label;
    const char *machine = nameless        ? arena_format(&scratch, "run %s", report->id)
                          : report->label ? report->label
                                          : "this machine";
    fleet->run_count++;
    fleet->unlabelled_count += nameless;
    fleet->machine_count += nameless || is_first(&fleet->machines, machine);
    const struct fleet_device **devices =
        arena_alloc(&scratch, report->adapter_count, sizeof(void *));
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        const struct fleet_device *device = devices[i] = device_of(fleet, adapter, &scratch);
        const char *slot = slot_of(report, devices, i, &scratch);
        const bool is_latest =
            device && (nameless || is_first(&fleet->adapters,
                                            arena_format(&scratch, "%p %s" APART "%s",
                                                         (const void *)device, slot, machine)));
        struct fleet_release *release =
            device ? release_of(fleet, device, report, &adapter->adapter, &scratch) : NULL;
        if (!release) {
            fleet->left_out_count++;
            continue;
        }
        add_to_tally(fleet, &release->ever, adapter, NULL);
        if (!is_latest)
            continue;
        /* As in JSON, only a run with a label shows local facts. */
        const bool with_slot =
            report->label && report->adapter_count > 1 && strcmp(slot, "#0") != 0;
        const char *name = with_slot ? arena_format(&fleet->arena, "%s (%s)", machine, slot)
                                     : arena_string(&fleet->arena, machine);
        release->machines =
            arena_grow(&fleet->arena, release->machines, release->latest.total, sizeof name);
        release->machines[release->latest.total] = name;
        add_to_tally(fleet, &release->latest, adapter, name);
        fleet->adapter_count++;
    }
    arena_finish(&scratch);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_tally(const struct fleet *fleet, struct tally *tally, bool on_cpu)
{
    for (size_t i = 0; tally->total && i < fleet->column_count; i++)
        cell_close(&tally->cells[i], &fleet->columns[i], on_cpu);
}

void fleet_close(struct fleet *fleet)
{
    for (size_t i = 0; i < fleet->release_count; i++) {
        struct fleet_release *release = fleet->releases[i];
        const bool on_cpu = release->identity.type == ADAPTER_CPU;
        close_tally(fleet, &release->latest, on_cpu);
        close_tally(fleet, &release->ever, on_cpu);
        if (release->machines)
            qsort(release->machines, release->latest.total, sizeof(void *), compare_names);
    }
}

size_t fleet_device_length(const struct fleet *fleet, size_t first)
{
    size_t end = first;
    while (end < fleet->release_count &&
           fleet->releases[end]->device == fleet->releases[first]->device)
        end++;
    return end - first;
}
