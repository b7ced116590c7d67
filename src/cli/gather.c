#include "cli/gather.h"

#include "advice/crowd.h"
#include "advice/pooled_json.h"
#include "cli/files.h"
#include "store/evidence.h"

#include <stdlib.h>
#include <string.h>

enum { OVERRIDES_MAX_BYTES = 1 << 20 };

static bool add_overrides(struct knowledge *knowledge, const struct arguments *arguments,
                          struct error *error)
{
    struct arena *arena = &knowledge->arena;
    const char *path = arguments->options[OPTION_OVERRIDES].text;
    if (!path)
        path = getenv("GPUTRAITS_OVERRIDES");
    if (!path || !*path) {
        /* Not beside the database, so that a fresh --db does not lose an override that says no. */
        struct error ignored;
        const char *folder = store_data_folder(arena, &ignored);
        path = folder ? arena_format(arena, "%s/overrides.json", folder) : NULL;
        if (!path || !file_exists(path))
            return true;
    }
    const char *output = arguments->options[OPTION_OUTPUT].text;
    if (output && strcmp(output, "-") != 0 && files_are_same(output, path))
        return FAIL(error, ERROR_INPUT, "--output names the overrides; choose another file");
    size_t length;
    char *text = input_read_json(path, OVERRIDES_MAX_BYTES, JSON_TYPED, &length, error);
    if (!text)
        return false;
    const bool ok = rules_parse(text, length, true, &knowledge->rules, arena, error);
    if (!ok)
        error_prefix(error, "%s", input_name(path));
    free(text);
    return ok;
}

static bool accept_risks(struct knowledge *knowledge, struct inquiry *inquiry, const char *list,
                         struct error *error)
{
    struct acceptance accept;
    const char *stray = acceptance_read(list, &accept, &knowledge->arena);
    if (stray || (accept.family && !inquiry))
        return FAIL(error, ERROR_INPUT, "--accept takes %s, not '%s'",
                    inquiry ? "crowd, family or crowd,family" : "only crowd for a table",
                    stray ? stray : "family");
    knowledge->accepts_hints = accept.crowd;
    if (inquiry)
        inquiry->accept = accept;
    return true;
}

typedef void record_adder(struct knowledge *, const struct identity *, struct record);

struct intake {
    struct knowledge *knowledge;
    record_adder *add;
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

static void take(void *context, const struct evidence *evidence)
{
    const struct intake *intake = context;
    intake->add(intake->knowledge, &evidence->identity,
                (struct record){.source = evidence->imported ? SOURCE_IMPORTED : SOURCE_LOCAL,
                                .level = evidence->level,
                                .weights = *(const struct weights *)evidence->weighed,
                                .runs = evidence->runs,
                                .handle = evidence->id});
}

static void take_pooled(void *context, const struct pooled_evidence *evidence)
{
    const struct intake *intake = context;
    intake->add(intake->knowledge, &evidence->identity,
                (struct record){.source = SOURCE_CROWD,
                                .weights = *(const struct weights *)evidence->weighed,
                                .runs = evidence->reports,
                                .handle = evidence->id});
}

static void take_all(struct gathering *gathering, struct evidence_search search, record_adder *add)
{
    search.traits = gathering->knowledge.traits;
    search.trait_count = gathering->knowledge.trait_count;
    search.weigh = weigh;
    search.weigh_pooled = weigh_pooled;
    search.context = &(struct intake){.knowledge = &gathering->knowledge, .add = add};
    evidence_each(gathering->store, &search, take);
    evidence_each_pooled(gathering->store, &search, take_pooled);
}

static struct evidence_search search_for(const struct key *key, struct arena *arena)
{
    if (key_seeks_ids(key))
        return (struct evidence_search){
            .kind = EVIDENCE_BY_IDS, .vendor = key->vendor, .device = key->device};
    bool whole;
    const char *start = key_name_start(key, &whole, arena);
    return (struct evidence_search){.kind = whole ? EVIDENCE_BY_NAME : EVIDENCE_BY_NAME_START,
                                    .name = start};
}

bool gather_begin(struct gathering *gathering, const struct arguments *arguments,
                  const char *subject, struct inquiry *inquiry, struct error *error)
{
    struct knowledge *knowledge = &gathering->knowledge;
    knowledge_init(knowledge, subject);
    const bool ok =
        accept_risks(knowledge, inquiry, arguments->options[OPTION_ACCEPT].text, error) &&
        add_overrides(knowledge, arguments, error);
    gathering->store =
        ok ? store_open(arguments->options[OPTION_DB].text, STORE_READ, error) : NULL;
    if (!gathering->store) {
        knowledge_finish(knowledge);
        return false;
    }
    evidence_begin(gathering->store);
    const struct evidence_search everything = {.kind = EVIDENCE_ALL};
    take_all(gathering, inquiry ? search_for(&inquiry->key, &knowledge->arena) : everything,
             knowledge_add_record);
    knowledge_arrange(knowledge);
    if (inquiry && policy_wants_family(knowledge, inquiry))
        take_all(
            gathering,
            (struct evidence_search){.kind = EVIDENCE_OF_FAMILIES, .vendor = inquiry->key.vendor},
            knowledge_add_family_record);
    return true;
}

static struct particulars *supply_pooled(struct gathering *gathering, const struct record *record)
{
    struct arena *arena = &gathering->knowledge.arena;
    struct pooled *pooled = arena_alloc(arena, 1, sizeof *pooled);
    struct error ignored;
    const char *repository;
    const char *text =
        evidence_pooled_details(gathering->store, record->handle, &repository, arena);
    return text && pooled_parse(text, strlen(text), pooled, arena, &ignored)
               ? crowd_particulars(&gathering->knowledge, pooled, repository)
               : NULL;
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
        evidence_last_run(gathering->store, record->handle, gathering->knowledge.traits,
                          gathering->knowledge.trait_count, &report, &first_run_at);
    if (adapter) {
        particulars = knowledge_particulars(&gathering->knowledge, &report, adapter);
        particulars->first_run_at = arena_string(&gathering->knowledge.arena, first_run_at);
    }
    report_finish(&report);
    return particulars;
}

struct supplier gather_supplier(struct gathering *gathering)
{
    return (struct supplier){supply, gathering};
}

bool gather_end(struct gathering *gathering, struct error *error)
{
    const bool ok = evidence_end(gathering->store, error);
    store_close(gathering->store);
    gathering->store = NULL;
    return ok;
}
