#include "gather/gather.h"

#include "advice/crowd.h"
#include "advice/pooled_json.h"
#include "files/files.h"
#include "store/lookup.h"

#include <stdlib.h>
#include <string.h>

enum { OVERRIDES_MAX_BYTES = 1 << 20 };

const char *gather_overrides_path(const char *chosen, struct arena *arena)
{
    const char *path = chosen ? chosen : getenv("GPUTRAITS_OVERRIDES");
    if (path && *path)
        return path;
    /* Not beside the database, so that a fresh one does not lose an override that says no. */
    struct error ignored;
    const char *folder = store_data_folder(arena, &ignored);
    path = folder ? arena_format(arena, "%s/overrides.json", folder) : NULL;
    return path && file_exists(path) ? path : NULL;
}

static bool add_overrides(struct knowledge *knowledge, const char *chosen, struct error *error)
{
    const char *path = gather_overrides_path(chosen, &knowledge->arena);
    if (!path)
        return true;
    size_t length;
    char *text = input_read_json(path, OVERRIDES_MAX_BYTES, JSON_TYPED, &length, error);
    if (!text)
        return false;
    const bool ok = knowledge_add_overrides(knowledge, text, length, error);
    if (!ok)
        error_prefix(error, "%s", input_name(path));
    free(text);
    return ok;
}

struct intake {
    struct knowledge *knowledge;
    enum record_use use;
};

static void *keep(struct knowledge *knowledge, struct weights weights)
{
    return memcpy(arena_alloc(&knowledge->arena, 1, sizeof weights), &weights, sizeof weights);
}

static void *weigh(void *context, const struct report_adapter *verdicts)
{
    const struct intake *intake = context;
    return keep(intake->knowledge, knowledge_weigh(intake->knowledge, verdicts));
}

static void *weigh_pooled(void *context, const char *summary)
{
    const struct intake *intake = context;
    return keep(intake->knowledge, crowd_weigh(intake->knowledge, summary));
}

static void take(void *context, const struct run_group *runs)
{
    const struct intake *intake = context;
    knowledge_add_record(intake->knowledge, &runs->identity,
                         (struct record){.source = runs->imported ? SOURCE_IMPORTED : SOURCE_LOCAL,
                                         .level = runs->level,
                                         .weights = *(const struct weights *)runs->weighed,
                                         .runs = runs->runs,
                                         .handle = runs->id},
                         intake->use);
}

static void take_pooled(void *context, const struct pooled_entry *entry)
{
    const struct intake *intake = context;
    knowledge_add_record(intake->knowledge, &entry->identity,
                         (struct record){.source = SOURCE_CROWD,
                                         .weights = *(const struct weights *)entry->weighed,
                                         .runs = entry->reports,
                                         .handle = entry->id},
                         intake->use);
}

static void take_all(struct gathering *gathering, struct lookup_search search, enum record_use use)
{
    search.traits = gathering->knowledge.traits;
    search.trait_count = gathering->knowledge.trait_count;
    search.weigh = weigh;
    search.weigh_pooled = weigh_pooled;
    search.context = &(struct intake){.knowledge = &gathering->knowledge, .use = use};
    lookup_each(gathering->store, &search, take);
    lookup_each_pooled(gathering->store, &search, take_pooled);
}

struct lookup_search gather_search_for(const struct key *key, struct arena *arena)
{
    if (key_seeks_ids(key))
        return (struct lookup_search){
            .kind = LOOKUP_BY_IDS, .vendor = key->vendor, .device = key->device};
    bool whole;
    const char *start = key_name_start(key, &whole, arena);
    return (struct lookup_search){.kind = whole ? LOOKUP_BY_NAME : LOOKUP_BY_NAME_START,
                                  .name = start};
}

/* The database keeps the families of one vendor together. */
static void fetch_family(void *context, const struct key *key)
{
    struct gathering *gathering = context;
    for (size_t i = 0; i < gathering->vendor_count; i++)
        if (gathering->vendors[i] == key->vendor)
            return;
    gathering->vendors = arena_grow(&gathering->knowledge.arena, gathering->vendors,
                                    gathering->vendor_count, sizeof *gathering->vendors);
    gathering->vendors[gathering->vendor_count++] = key->vendor;
    take_all(gathering, (struct lookup_search){.kind = LOOKUP_OF_FAMILIES, .vendor = key->vendor},
             FOR_FAMILY);
}

bool gather_begin(struct gathering *gathering, const struct gather_params *params,
                  const char *subject, const struct inquiry *inquiry, struct error *error)
{
    struct knowledge *knowledge = &gathering->knowledge;
    *gathering = (struct gathering){0};
    knowledge_init(knowledge, subject);
    knowledge->accept = params->accept;
    const bool ok = (!knowledge->fault || FAIL(error, ERROR_STORAGE, "%s", knowledge->fault)) &&
                    add_overrides(knowledge, params->overrides, error);
    gathering->store = ok ? store_open(params->database, STORE_READ, error) : NULL;
    if (!gathering->store) {
        knowledge_finish(knowledge);
        return false;
    }
    lookup_begin(gathering->store);
    if (inquiry) {
        take_all(gathering, gather_search_for(&inquiry->key, &knowledge->arena), FOR_DEVICE);
        knowledge->fetch_family = fetch_family;
        knowledge->fetch_context = gathering;
    } else {
        take_all(gathering, (struct lookup_search){.kind = LOOKUP_ALL}, FOR_BOTH);
    }
    knowledge_arrange(knowledge);
    return true;
}

/* Null on failure. */
static const struct pooled *load_pooled(struct gathering *gathering, const struct record *record,
                                        const char **repository, struct arena *arena)
{
    struct pooled *pooled = arena_alloc(arena, 1, sizeof *pooled);
    struct error ignored;
    const char *text = lookup_pooled_details(gathering->store, record->handle, repository, arena);
    return text && pooled_parse(text, strlen(text), pooled, arena, &ignored) ? pooled : NULL;
}

static struct particulars *supply_pooled(struct gathering *gathering, const struct record *record)
{
    struct knowledge *knowledge = &gathering->knowledge;
    const char *repository;
    const struct pooled *pooled = load_pooled(gathering, record, &repository, &knowledge->arena);
    return pooled ? crowd_particulars(knowledge, pooled, repository) : NULL;
}

static struct particulars *supply(void *context, const struct record *record)
{
    struct gathering *gathering = context;
    if (record->source == SOURCE_CROWD)
        return supply_pooled(gathering, record);
    struct report report = {0};
    struct particulars *particulars = NULL;
    const char *first_run_at;
    const struct report_adapter *adapter =
        lookup_last_run(gathering->store, record->handle, gathering->knowledge.traits,
                        gathering->knowledge.trait_count, &report, &first_run_at);
    if (adapter) {
        particulars = knowledge_particulars(&gathering->knowledge, &report, adapter);
        particulars->first_run_at = arena_string(&gathering->knowledge.arena, first_run_at);
    }
    report_finish(&report);
    return particulars;
}

static void take_figure(void *context, const struct sighted_trait *sighted)
{
    struct extent *extent = context;
    const uint64_t before = extent->runs;
    extent_add_run(extent, &sighted->trait, sighted->started_at);
    extent->doubtful |= extent->runs > before && !sighted->credible;
}

static void supply_runs(void *context, const struct record *record, struct extent *extent)
{
    struct gathering *gathering = context;
    const char *name = gathering->knowledge.questions->name, *repository;
    if (record->source != SOURCE_CROWD) {
        lookup_each_trait(gathering->store, record->handle, name, take_figure, extent);
        return;
    }
    struct arena scratch = {0};
    const struct pooled *pooled = load_pooled(gathering, record, &repository, &scratch);
    if (pooled)
        extent_add_pooled(extent, pooled, name);
    arena_finish(&scratch);
}

struct supplier gather_supplier(struct gathering *gathering)
{
    return (struct supplier){.particulars = supply, .add_runs = supply_runs, .context = gathering};
}

bool gather_end(struct gathering *gathering, struct error *error)
{
    const bool ok = lookup_end(gathering->store, error);
    store_close(gathering->store);
    gathering->store = NULL;
    return ok;
}
