#include "advice/knowledge.h"

#include "advice/builtin.h"
#include "advice/figure.h"
#include "report/browser.h"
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

static bool is_of_family(const char *trait, const char *prefix)
{
    return strncmp(trait, prefix, strlen(prefix)) == 0;
}

static trait_set add_traits(struct knowledge *knowledge, const char *const *names)
{
    trait_set set = 0;
    for (; *names; names++) {
        if (!set_of(knowledge, *names)) {
            assert(knowledge->trait_count < MAX_NEEDED_TRAITS);
            knowledge->traits[knowledge->trait_count++] = *names;
        }
        set |= set_of(knowledge, *names);
    }
    return set;
}

/* Without an advice, the name is that of a trait. */
static void add_question(struct knowledge *knowledge, const char *name, const struct advice *advice)
{
    assert(knowledge->question_count < MAX_QUESTIONS);
    const char *const alone[] = {name, NULL}, *const *needs = advice ? advice->needs : alone;
    struct question *question = &knowledge->questions[knowledge->question_count++];
    *question = (struct question){.name = name, .advice = advice};
    question->needs = add_traits(knowledge, needs);
    question->wgsl_needs = add_traits(knowledge, advice ? advice_needs(advice, true) : alone);
    for (; *needs; needs++)
        question->waits |= is_of_family(*needs, "progress.") || is_of_family(*needs, "barrier.");
}

void knowledge_init(struct knowledge *knowledge, const char *subject)
{
    *knowledge = (struct knowledge){0};
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++)
        if (!subject || strcmp(subject, advice->name) == 0)
            add_question(knowledge, advice->name, advice);
    if (!knowledge->question_count) {
        subject = arena_string(&knowledge->arena, subject);
        add_question(knowledge, subject, NULL);
        if (figure_guard(subject)) {
            add_question(knowledge, figure_guard(subject), NULL);
            knowledge->guard = &knowledge->questions[--knowledge->question_count];
        }
    }
    struct error error;
    if (!builtin_add(knowledge, &error))
        knowledge->fault = arena_string(&knowledge->arena, error.message);
}

static void append_record(struct knowledge *knowledge, const struct record *record)
{
    knowledge->records =
        arena_grow(&knowledge->arena, knowledge->records, knowledge->record_count, sizeof *record);
    knowledge->records[knowledge->record_count++] = *record;
}

void knowledge_init_from(struct knowledge *knowledge, const struct knowledge *base,
                         const struct key *asked)
{
    *knowledge = *base;
    knowledge->arena = (struct arena){0};
    knowledge->families = (struct family_list){0};
    knowledge->guard = base->guard ? &knowledge->questions[base->question_count] : NULL;
    knowledge->records = NULL;
    knowledge->record_count = 0;
    for (size_t i = 0; i < base->record_count; i++)
        if (key_could_mean(asked, &base->records[i].key))
            append_record(knowledge, &base->records[i]);
    for (size_t i = 0; i < base->families.count; i++)
        family_add_runs(&knowledge->families, &base->families.families[i], &knowledge->arena);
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
            weights.failed_to_run |= bit;
        else if (trait->status == TRAIT_SKIPPED)
            weights.skipped |= bit;
    }
    return weights;
}

struct weights knowledge_discount(const struct knowledge *knowledge,
                                  const struct identity *identity, enum source source,
                                  struct weights weights)
{
    /* A browser that describes its adapter alike may run on any driver, and its name is anyone's
     * word. */
    if (identity_is_from_browser(identity) && source != SOURCE_LOCAL)
        weights = (struct weights){.hinted = weights.holds | weights.hinted,
                                   .disputed = weights.violated | weights.disputed};
    for (size_t i = 0; i < knowledge->trait_count; i++)
        if (!advice_is_provable(knowledge->traits[i], identity)) {
            weights.holds &= ~((trait_set)1 << i);
            weights.hinted &= ~((trait_set)1 << i);
        }
    return weights;
}

void knowledge_add_record(struct knowledge *knowledge, const struct identity *identity,
                          struct record record, enum record_use use)
{
    struct arena *arena = &knowledge->arena;
    record.key = key_of(identity, arena);
    record.version = version_of(identity, arena);
    record.name = arena_string(arena, identity->name);
    record.type = identity->type;
    record.weights = knowledge_discount(knowledge, identity, record.source, record.weights);
    if (use & FOR_DEVICE)
        append_record(knowledge, &record);
    if (use & FOR_FAMILY)
        family_add_record(&knowledge->families, knowledge->questions, knowledge->question_count,
                          &record, arena);
}

struct particulars *knowledge_particulars(struct knowledge *knowledge, const struct report *report,
                                          const struct report_adapter *adapter)
{
    struct arena *arena = &knowledge->arena;
    struct trait *traits = arena_alloc(arena, knowledge->trait_count, sizeof *traits);
    struct particulars *particulars = arena_alloc(arena, 1, sizeof *particulars);
    particulars->first_run_at = particulars->last_run_at = arena_string(arena, report->started_at);
    particulars->last_run_id = arena_string(arena, report->id);
    particulars->identity = adapter_copy(&adapter->adapter, arena).identity;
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
        knowledge_add_record(knowledge, &adapter->adapter.identity, record, FOR_BOTH);
    }
}

/* Equals keep the order of their file, which for published evidence has the best first. */
static int compare_rules(const void *first, const void *second)
{
    const struct rule *one = ((const struct relevant_rule *)first)->rule;
    const struct rule *other = ((const struct relevant_rule *)second)->rule;
    int order = (int)one->kind - (int)other->kind;
    order = order ? order : (int)one->grade - (int)other->grade;
    return order ? order : (one > other) - (one < other);
}

static void find_relevant_rules(struct knowledge *knowledge)
{
    knowledge->relevant =
        arena_alloc(&knowledge->arena, knowledge->rules.count, sizeof *knowledge->relevant);
    knowledge->relevant_count = 0;
    for (size_t i = 0; i < knowledge->rules.count; i++) {
        const struct rule *rule = &knowledge->rules.rules[i];
        struct relevant_rule relevant = {.rule = rule};
        for (size_t t = 0; t < rule->traits.count; t++)
            relevant.traits |= set_of(knowledge, rule->traits.names[t]);
        for (size_t q = 0; q < knowledge->question_count; q++)
            if (name_index(rule->advice.names, rule->advice.count, knowledge->questions[q].name) >=
                0)
                relevant.advice |= 1U << q;
        if (relevant.traits || relevant.advice)
            knowledge->relevant[knowledge->relevant_count++] = relevant;
    }
    qsort(knowledge->relevant, knowledge->relevant_count, sizeof *knowledge->relevant,
          compare_rules);
}

void knowledge_add_rules(struct knowledge *knowledge, const struct json *root, enum rule_kind kind)
{
    /* The list may be borrowed, so it is copied before it grows. */
    struct arena *arena = &knowledge->arena;
    struct rule_list added = {0}, *all = &knowledge->rules;
    rules_read(root, kind, &knowledge->architectures, &added, arena);
    if (!json_ok(root))
        return;
    struct rule *rules = arena_alloc(arena, all->count + added.count, sizeof *rules);
    for (size_t i = 0; i < all->count + added.count; i++)
        rules[i] = i < all->count ? all->rules[i] : added.rules[i - all->count];
    *all = (struct rule_list){rules, all->count + added.count};
    find_relevant_rules(knowledge);
}

bool knowledge_add_overrides(struct knowledge *knowledge, const char *text, size_t length,
                             struct error *error)
{
    struct arena nodes = {0};
    const cJSON *document = json_parse_in(&nodes, text, length, error);
    if (document) {
        const struct json root = json_root(document, JSON_OBJECT, error);
        knowledge_add_rules(knowledge, &root, RULE_OVERRIDE);
    }
    arena_finish(&nodes);
    return error->code == ERROR_NONE;
}

void knowledge_arrange(struct knowledge *knowledge)
{
    knowledge->devices = devices_of(knowledge->records, knowledge->record_count, &knowledge->arena);
}
