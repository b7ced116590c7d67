#include "advice/knowledge.h"

#include "advice/builtin.h"
#include "report/names.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const char *const source_names[] = {
    [SOURCE_OVERRIDE] = "override", [SOURCE_LOCAL] = "local",     [SOURCE_IMPORTED] = "imported",
    [SOURCE_CROWD] = "crowd",       [SOURCE_BUILTIN] = "builtin", [SOURCE_NONE] = "none",
};

static trait_set set_of(const struct knowledge *knowledge, const char *trait)
{
    const int index = name_index(knowledge->traits, knowledge->trait_count, trait);
    return index < 0 ? 0 : (trait_set)1 << index;
}

static void add_question(struct knowledge *knowledge, const char *name, const struct advice *advice,
                         const char *const *needs)
{
    assert(knowledge->question_count < KNOWLEDGE_MAX_QUESTIONS);
    struct question *question = &knowledge->questions[knowledge->question_count++];
    *question = (struct question){.name = name, .advice = advice};
    for (; *needs; needs++) {
        if (!set_of(knowledge, *needs)) {
            assert(knowledge->trait_count < KNOWLEDGE_MAX_TRAITS);
            knowledge->traits[knowledge->trait_count++] = *needs;
        }
        question->needs |= set_of(knowledge, *needs);
    }
}

void knowledge_init(struct knowledge *knowledge, const char *subject)
{
    *knowledge = (struct knowledge){0};
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        if (!subject || strcmp(subject, advice->name) == 0)
            add_question(knowledge, advice->name, advice, advice->needs);
    if (!knowledge->question_count) {
        subject = arena_string(&knowledge->arena, subject);
        add_question(knowledge, subject, NULL, (const char *const[]){subject, NULL});
    }
    builtin_add(knowledge);
}

static void append_record(struct record_list *list, struct record record, struct arena *arena)
{
    list->records = arena_grow(arena, list->records, list->count, sizeof record);
    list->records[list->count++] = record;
}

void knowledge_init_from(struct knowledge *knowledge, const struct knowledge *base,
                         const struct key *asked)
{
    *knowledge = *base;
    knowledge->arena = (struct arena){0};
    knowledge->records = knowledge->family_records = (struct record_list){0};
    const size_t size = base->rules.count * sizeof(struct rule);
    knowledge->rules.rules =
        memcpy(arena_alloc(&knowledge->arena, size, 1), base->rules.rules, size);
    for (size_t i = 0; i < base->records.count; i++)
        if (key_could_mean(asked, &base->records.records[i].key))
            append_record(&knowledge->records, base->records.records[i], &knowledge->arena);
}

void knowledge_finish(struct knowledge *knowledge)
{
    arena_finish(&knowledge->arena);
}

size_t knowledge_trait_names(const struct knowledge *knowledge, trait_set set, const char **names)
{
    size_t count = 0;
    for (size_t i = 0; i < knowledge->trait_count; i++)
        if (set >> i & 1)
            names[count++] = knowledge->traits[i];
    return count;
}

struct weights knowledge_weigh(const struct knowledge *knowledge,
                               const struct report_adapter *adapter)
{
    struct weights weights = {0};
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const struct trait *trait =
            trait_find(adapter->traits, adapter->trait_count, knowledge->traits[i]);
        if (!trait || advice_is_retired(trait))
            continue;
        const enum answer answer = advice_weigh(trait);
        const trait_set bit = (trait_set)1 << i;
        if (answer == ANSWER_YES)
            weights.holds |= bit;
        else if (answer == ANSWER_NO)
            weights.violated |= bit;
        else if (trait->status == TRAIT_ERROR || trait->status == TRAIT_UNSUPPORTED ||
                 trait->status == TRAIT_VIOLATED)
            weights.doubted |= bit;
        else if (trait->status == TRAIT_SKIPPED)
            weights.skipped |= bit;
    }
    return weights;
}

struct weights knowledge_discount(const struct knowledge *knowledge,
                                  const struct identity *identity, struct weights weights)
{
    for (size_t i = 0; i < knowledge->trait_count; i++)
        if (!advice_is_provable(knowledge->traits[i], identity)) {
            weights.holds &= ~((trait_set)1 << i);
            weights.hinted &= ~((trait_set)1 << i);
        }
    return weights;
}

static void add_to(struct knowledge *knowledge, struct record_list *list,
                   const struct identity *identity, struct record record)
{
    struct arena *arena = &knowledge->arena;
    record.key = key_of(identity, arena);
    record.version = version_of(identity, arena);
    record.name = arena_string(arena, identity->name);
    record.type = identity->type;
    record.weights = knowledge_discount(knowledge, identity, record.weights);
    append_record(list, record, arena);
}

void knowledge_add_record(struct knowledge *knowledge, const struct identity *identity,
                          struct record record)
{
    add_to(knowledge, &knowledge->records, identity, record);
}

void knowledge_add_family_record(struct knowledge *knowledge, const struct identity *identity,
                                 struct record record)
{
    add_to(knowledge, &knowledge->family_records, identity, record);
}

struct particulars *knowledge_particulars(struct knowledge *knowledge, const struct report *report,
                                          const struct report_adapter *adapter)
{
    struct arena *arena = &knowledge->arena;
    struct trait *traits = arena_alloc(arena, knowledge->trait_count, sizeof *traits);
    struct particulars *particulars = arena_alloc(arena, 1, sizeof *particulars);
    particulars->first_run_at = particulars->last_run_at = arena_string(arena, report->started_at);
    particulars->last_run_id = arena_string(arena, report->id);
    particulars->traits = traits;
    for (size_t i = 0; i < knowledge->trait_count; i++) {
        const struct trait *trait =
            trait_find(adapter->traits, adapter->trait_count, knowledge->traits[i]);
        if (trait && !advice_is_retired(trait))
            traits[particulars->trait_count++] = trait_copy(trait, arena);
    }
    return particulars;
}

void knowledge_add_report(struct knowledge *knowledge, const struct report *report,
                          enum source source)
{
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        if (adapter->altered_by.count)
            continue;
        const struct record record = {
            .source = source,
            .level = report->level,
            .weights = knowledge_weigh(knowledge, adapter),
            .runs = 1,
            .particulars = knowledge_particulars(knowledge, report, adapter),
        };
        knowledge_add_record(knowledge, &adapter->adapter.identity, record);
        knowledge_add_family_record(knowledge, &adapter->adapter.identity, record);
    }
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

static int rule_rank(const struct rule *rule)
{
    static const int ranks[] = {[ANSWER_NO] = 0, [ANSWER_UNKNOWN] = 1, [ANSWER_YES] = 2};
    return rule->is_override ? ranks[rule->answer] : 3;
}

static int compare_rules(const void *first, const void *second)
{
    const struct rule *one = first, *other = second;
    const int order = rule_rank(one) - rule_rank(other);
    return order ? order : strcmp(one->id, other->id);
}

static void add_rule(struct ruling *ruling, struct weighed_rule rule, struct arena *arena)
{
    ruling->rules = arena_grow(arena, ruling->rules, ruling->count, sizeof rule);
    ruling->rules[ruling->count++] = rule;
}

static void arrange_rules(struct knowledge *knowledge)
{
    qsort(knowledge->rules.rules, knowledge->rules.count, sizeof(struct rule), compare_rules);
    for (size_t i = 0; i < knowledge->rules.count; i++) {
        struct weighed_rule weighed = {.rule = &knowledge->rules.rules[i]};
        for (size_t t = 0; t < weighed.rule->traits.count; t++)
            weighed.traits |= set_of(knowledge, weighed.rule->traits.names[t]);
        if (weighed.traits)
            add_rule(&knowledge->ruling, weighed, &knowledge->arena);
    }
}

static struct device *add_device(struct knowledge *knowledge, const struct key *key)
{
    knowledge->devices = arena_grow(&knowledge->arena, knowledge->devices, knowledge->device_count,
                                    sizeof *knowledge->devices);
    struct device *device = &knowledge->devices[knowledge->device_count++];
    *device = (struct device){.key = *key};
    struct key anywhere = *key;
    anywhere.driver = anywhere.os = "";
    anywhere.device = key_name_is_generic(key) ? 0 : key->device;
    for (size_t i = 0; i < knowledge->ruling.count; i++)
        if (rule_fits_key(knowledge->ruling.rules[i].rule, &anywhere) != FIT_NEVER)
            add_rule(&device->ruling, knowledge->ruling.rules[i], &knowledge->arena);
    return device;
}

static void merge_records(struct release *release)
{
    struct weights *sum = &release->weights;
    for (size_t i = 0; i < release->record_count; i++) {
        const struct weights *weights = &release->records[i].weights;
        sum->violated |= weights->violated;
        sum->doubted |= weights->doubted;
        sum->skipped |= weights->skipped;
        sum->disputed |= weights->disputed;
    }
    for (size_t i = 0; i < release->record_count; i++) {
        struct record *record = &release->records[i];
        struct weights *weights = &record->weights;
        /* A dispute in one repository stands against the passes in another too. */
        if (record->source == SOURCE_CROWD)
            weights->holds &= ~sum->disputed;
        sum->holds |= weights->holds;
        sum->hinted |= weights->hinted & ~sum->disputed;
        if (record->source == SOURCE_CROWD || record->level >= LEVEL_STANDARD)
            release->proven |= weights->holds & ~weights->quick_only & ~sum->violated;
    }
}

static void merge_releases(struct device *device)
{
    for (size_t i = 0; i < device->release_count; i++) {
        struct release *release = &device->releases[i];
        merge_records(release);
        device->held |= release->weights.holds;
        device->violated |= release->weights.violated;
        device->troubled |=
            release->weights.doubted | release->weights.disputed | release->weights.skipped;
        if (!version_reaches(&release->version, &(struct version){.order = UINT64_MAX}))
            device->lingering |= release->weights.violated;
    }
}

void knowledge_arrange(struct knowledge *knowledge)
{
    arrange_rules(knowledge);
    const struct record_list *list = &knowledge->records;
    if (list->count)
        qsort(list->records, list->count, sizeof *list->records, compare_records);
    struct release *releases = arena_alloc(&knowledge->arena, list->count, sizeof *releases);
    struct release *next = releases;
    struct device *device = NULL;
    for (size_t i = 0; i < list->count; i++) {
        struct record *record = &list->records[i];
        if (!device || key_compare(&device->key, &record->key) != 0) {
            device = add_device(knowledge, &record->key);
            device->releases = next;
        }
        if (!device->release_count || version_compare(&next[-1].version, &record->version) != 0) {
            *next++ = (struct release){.version = record->version, .records = record};
            device->release_count++;
        }
        next[-1].record_count++;
        const bool vouched = record->source != SOURCE_CROWD || record->weights.holds;
        device->vouched |= vouched;
        /* A GPU's device ID of zero is shared: all of Asahi's are 0x10005:0, as is llvmpipe. */
        device->known_by_ids |= record->key.vendor && record->key.vendor != VENDOR_APPLE &&
                                (record->key.device || (vouched && record->type == ADAPTER_CPU));
    }
    for (size_t i = 0; i < knowledge->device_count; i++)
        merge_releases(&knowledge->devices[i]);
}
