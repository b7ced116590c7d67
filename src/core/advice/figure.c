#include "advice/figure.h"

#include "advice/pooled.h"
#include "probes/catalogue.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WIDTH "subgroup.width"

/* Each other version that is searched for a figure costs the loading of its runs. */
enum { MOST_VERSIONS = 16 };

enum figure_kind figure_kind_of(const char *name)
{
    const struct trait_declaration *declared = name ? catalogue_trait(name) : NULL;
    if (!declared || declared->better == BETTER_HOLDS)
        return FIGURE_NONE;
    const struct family *family = catalogue_family_of(name);
    return declared->varies || family == &tiling_family || family == &occupancy_family
               ? FIGURE_OF_MACHINE
               : FIGURE_OF_DEVICE;
}

const char *figure_guard(const char *name)
{
    static const char local_sizes[] = "local_size.max_";
    if (strcmp(name, WIDTH) == 0)
        return "subgroup.width_as_advertised";
    if (strcmp(name, "shared.max_bytes") == 0)
        return "shared.advertised_works";
    return strncmp(name, local_sizes, sizeof local_sizes - 1) == 0 ? "local_size.advertised_works"
                                                                   : NULL;
}

static struct range widened(struct range range, struct range other)
{
    return (struct range){MINIMUM(range.lowest, other.lowest),
                          MAXIMUM(range.highest, other.highest)};
}

/* Gives whether `more` has the latest run. */
static bool extent_add(struct extent *extent, const struct extent *more)
{
    const bool latest = !extent->runs || strcmp(more->latest_at, extent->latest_at) >= 0;
    struct extent sum = latest ? *more : *extent;
    sum.seen = extent->runs ? widened(extent->seen, more->seen) : more->seen;
    sum.runs = extent->runs + more->runs;
    sum.doubtful = extent->doubtful || more->doubtful;
    *extent = sum;
    return latest;
}

void extent_add_run(struct extent *extent, const struct trait *trait, const char *started_at)
{
    if (!trait || trait->status != TRAIT_MEASURED || trait->noisy || advice_is_retired(trait))
        return;
    const double margin = fabs(trait->value) * trait->spread;
    struct extent run = {
        .runs = 1,
        .value = trait->value,
        .seen = {trait->value - margin, trait->value + margin},
        .doubtful = !trait->probe_version ||
                    trait->probe_version > catalogue_family_of(trait->name)->version,
    };
    snprintf(run.latest_at, sizeof run.latest_at, "%s", started_at);
    /* Other series sweep a setting. This one has the widths that other kernels were given. */
    for (size_t i = 0; strcmp(trait->name, WIDTH) == 0 && i < trait->series.count; i++) {
        const double width = trait->series.points[i].value;
        run.seen = widened(run.seen, (struct range){width, width});
    }
    extent_add(extent, &run);
}

/* The median alone, since any stranger can move the lowest and the highest. */
void extent_add_pooled(struct extent *extent, const struct pooled *pooled, const char *name)
{
    const struct pooled_figure *figure = pooled_find_figure(pooled, name);
    if (!figure ||
        advice_is_retired(&(struct trait){
            .name = name, .status = TRAIT_MEASURED, .probe_version = figure->probe_version}))
        return;
    struct extent all = {
        .runs = MAXIMUM(pooled->reports, 1),
        .value = figure->median,
        .seen = {figure->median, figure->median},
        .doubtful = !pooled->submitters.trusted && figure->submitters < POOLED_HINT_PASSES,
    };
    snprintf(all.latest_at, sizeof all.latest_at, "%s", pooled->last_run_at);
    extent_add(extent, &all);
}

const struct particulars *record_particulars(struct record *record, const struct supplier *supplier)
{
    if (!record->particulars && supplier)
        record->particulars = supplier->particulars(supplier->context, record);
    return record->particulars;
}

static const struct extent *extent_of(const struct figure_reader *reader, struct record *record,
                                      const char *name)
{
    if (record->extent)
        return record->extent;
    struct extent *extent = record->extent = arena_alloc(reader->arena, 1, sizeof *extent);
    const struct supplier *supplier = reader->supplier;
    if (record->source != SOURCE_BUILTIN && supplier && supplier->add_runs) {
        supplier->add_runs(supplier->context, record, extent);
        return extent;
    }
    const struct particulars *found = record_particulars(record, supplier);
    if (found && found->pooled)
        extent_add_pooled(extent, found->pooled, name);
    else if (found)
        extent_add_run(extent, trait_find(found->traits, found->trait_count, name),
                       found->last_run_at);
    return extent;
}

/* Every run bears on a figure of the device. For one of the machine, the first source is enough. */
static struct reading read_release(const struct figure_reader *reader,
                                   const struct release *release, const char *name, bool of_crowd)
{
    struct reading reading = {.release = release};
    for (size_t i = 0; release && i < release->record_count; i++) {
        struct record *record = &release->records[i];
        if (of_crowd != record_is_hearsay(record))
            continue;
        const bool lesser = reading.record && record->source != reading.record->source;
        if (lesser && figure_kind_of(name) == FIGURE_OF_MACHINE)
            break;
        struct extent extent = *extent_of(reader, record, name);
        if (lesser)
            *extent.latest_at = '\0';
        if (extent.runs && extent_add(&reading.extent, &extent))
            reading.record = record;
    }
    return reading;
}

/* The value is that of the latest version, but a test must be met at each. */
static struct reading read_other_versions(const struct figure_reader *reader,
                                          const struct device *device, const char *name,
                                          bool of_crowd)
{
    struct reading latest = {0};
    for (size_t i = 0; i < MINIMUM(device->release_count, MOST_VERSIONS); i++) {
        const struct release *release = &device->releases[device->release_count - 1 - i];
        const struct reading reading = read_release(reader, release, name, of_crowd);
        if (!latest.record)
            latest = reading;
        else if (reading.record && !reading.extent.doubtful)
            latest.extent.seen = widened(latest.extent.seen, reading.extent.seen);
    }
    return latest;
}

/* Takes the best source that has the figure. A few strangers do not displace one's own runs. */
static struct reading read_best(const struct figure_reader *reader, const struct device *device,
                                const struct release *exact, const char *name)
{
    struct reading own = read_release(reader, exact, name, false);
    if (own.record)
        return own;
    const struct reading crowd = read_release(reader, exact, name, true);
    if (crowd.record && !crowd.extent.doubtful)
        return crowd;
    own = read_other_versions(reader, device, name, false);
    if (own.record)
        return own;
    return crowd.record ? crowd : read_other_versions(reader, device, name, true);
}

/* A rule may speak through a device that is not vouched for, since it only holds this one back. */
static struct decision hear_guard(const struct candidate *candidate, const struct history *history)
{
    struct device device = *candidate->device;
    struct candidate vouched = *candidate;
    device.vouched = true;
    vouched.device = &device;
    struct hearing hearing;
    policy_hear(&hearing, &vouched, history, candidate->knowledge->guard);
    return (struct decision){.grade = hearing.decision.grade, .basis = hearing.decision.basis};
}

bool figure_guard_allows(const struct candidate *candidate, const struct history *history)
{
    return !candidate->knowledge->guard || hear_guard(candidate, history).grade >= GRADE_OPEN;
}

/* A limit that was measured here stands even where the advertised one fails. A width is that of a
 * few kernels, and stands for others only where it was seen not to vary. */
static bool passes_guard(const struct candidate *candidate, const struct history *history,
                         const struct reading *reading, const char *name)
{
    if (strcmp(name, WIDTH) != 0)
        return !reading->basis || figure_guard_allows(candidate, history);
    const struct decision guard = hear_guard(candidate, history);
    return reading->basis ? guard.grade >= GRADE_LIKELY : guard.grade == GRADE_YES && !guard.basis;
}

static enum doubt find_doubt(const struct candidate *candidate, const struct history *history,
                             const struct reading *reading)
{
    const struct question *question = candidate->knowledge->questions;
    if (strcmp(question->name, "occupancy.workgroups") == 0)
        return DOUBT_RESIDENCY;
    const struct release *const releases[] = {reading->release, history->exact};
    for (size_t i = 0; i < ARRAY_LENGTH(releases) && releases[i]; i++)
        if (question->needs & (releases[i]->weights.violated | releases[i]->weights.failed_to_run))
            return DOUBT_TROUBLE;
    if (reading->extent.doubtful)
        return DOUBT_UNSOUND;
    return passes_guard(candidate, history, reading, question->name) ? DOUBT_NONE : DOUBT_GUARD;
}

struct reading figure_read(const struct figure_reader *reader, const struct candidate *candidate,
                           const struct history *history)
{
    const struct knowledge *knowledge = candidate->knowledge;
    const char *name = knowledge->questions->name;
    struct reading reading = read_best(reader, candidate->device, history->exact, name);
    if (!reading.record)
        return (struct reading){.inside = GRADE_OPEN, .astride = GRADE_OPEN, .outside = GRADE_OPEN};

    const enum source source = reading.record->source;
    const bool is_hearsay = record_is_hearsay(reading.record);
    const bool of_machine = figure_kind_of(name) == FIGURE_OF_MACHINE;
    reading.nearness = reading.release != history->exact ? NEAR_OTHER_VERSION
                       : is_hearsay                      ? NEAR_CROWD
                                                         : NEAR_OWN;
    const bool is_here = reading.nearness != NEAR_OTHER_VERSION && !candidate->gap;
    reading.gives_value = is_here || knowledge->accept.bases[BASIS_VERSION];
    if (is_hearsay)
        reading.basis = BASIS_CROWD;
    else if (of_machine && (source != SOURCE_LOCAL || reader->elsewhere))
        reading.basis = BASIS_FAMILY;
    else if (!is_here)
        reading.basis = BASIS_VERSION;
    reading.doubt = find_doubt(candidate, history, &reading);

    const bool taken = !reading.basis || knowledge->accept.bases[reading.basis];
    reading.inside = reading.doubt ? GRADE_WITHHELD : taken ? GRADE_YES : GRADE_LIKELY;
    reading.outside = reading.basis ? GRADE_UNLIKELY : GRADE_NO;
    /* One kernel or run that broke an assumption refutes it, but one timing may be chance. */
    reading.astride = of_machine ? GRADE_WITHHELD : reading.outside;
    return reading;
}

enum grade reading_grade(const struct reading *reading, struct range range)
{
    const struct range seen = reading->extent.seen;
    if (seen.lowest >= range.lowest && seen.highest <= range.highest)
        return reading->inside;
    return seen.highest < range.lowest || seen.lowest > range.highest ? reading->outside
                                                                      : reading->astride;
}
