#include "advice/rule.h"

#include "advice/typed.h"
#include "advice/version.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "report/report_json.h"

#include <stdlib.h>
#include <string.h>

static const char *const statuses[GRADE_YES + 1] = {
    [GRADE_NO] = "violated", [GRADE_WITHHELD] = "inconclusive", [GRADE_YES] = "holds"};

/* The same as a person would say it of advice. */
static const char *const answers[GRADE_YES + 1] = {
    [GRADE_NO] = "no", [GRADE_WITHHELD] = "unknown", [GRADE_YES] = "yes"};

static const char *const outlooks[GRADE_YES + 1] = {
    [GRADE_UNLIKELY] = "unlikely", [GRADE_LIKELY] = "likely"};

static const char *const natures[] = {"measured", "guarantee", "production_use", "workaround"};

/* Folded, and so empty where it is absent. */
static const char *read_text(const struct json *object, const char *key, struct arena *arena)
{
    const char *text = typed_text(json_string(object, key, arena), arena);
    if (text && (!*text || strlen(text) > KEY_MAX_TEXT))
        json_fail(object, key, "expected 1 to %d bytes of text", KEY_MAX_TEXT);
    return key_fold(text, arena);
}

static const char *read_name(const struct json *object, const char *key,
                             const char *(*ours)(const char *, struct arena *), const char *choices,
                             struct arena *arena)
{
    const char *text = read_text(object, key, arena), *name = ours(text, arena);
    if (*text && !name)
        json_fail(object, key, "expected %s, found \"%s\"", choices, text);
    return name ? name : "";
}

static uint32_t read_id(const struct json *object, const char *key, struct arena *arena)
{
    const char *text = read_text(object, key, arena);
    if (!*text)
        return 0;
    const size_t digits = strncmp(text, "0x", 2) == 0 ? strspn(text + 2, "0123456789abcdef") : 0;
    const uint32_t id = (uint32_t)strtoul(text, NULL, 16);
    if (!digits || digits > 8 || text[2 + digits] || !id)
        json_fail(object, key, "expected a 32-bit number above zero, as \"0x10de\"");
    return id;
}

static uint64_t read_bound(const struct json *range, const char *key, struct arena *arena)
{
    const char *text = typed_text(json_string(range, key, arena), arena);
    const uint64_t order = version_order(text);
    if (text && !order)
        json_fail(range, key, "expected a version of two to four parts, as \"24.1\"");
    return order;
}

/* A template's unset value would otherwise widen its rule. */
static void refuse_nulls(const struct json *object)
{
    for (struct json member = {0}; json_next(object, &member, JSON_ANY);) {
        if (cJSON_IsNull(member.node))
            json_fail(&member, NULL, "is null; leave it out if it is to be no condition");
        refuse_nulls(&member);
    }
}

static void read_conditions(const struct json *object, struct rule *rule, struct arena *arena)
{
    JSON_ALLOW_KEYS(object, "api", "driver", "vendor_id", "device_id", "device_mask", "name", "os",
                    "driver_version");
    refuse_nulls(object);
    if (rule->kind != RULE_PUBLISHED)
        json_required(object, "api", JSON_STRING);
    rule->when = (struct key){.api = read_name(object, "api", typed_api, typed_api_choices, arena),
                              .runtime = ""};
    rule->when.driver = read_text(object, "driver", arena);
    rule->when.name = read_text(object, "name", arena);
    rule->when.os = read_name(object, "os", typed_os, typed_os_choices, arena);
    rule->when.vendor = read_id(object, "vendor_id", arena);
    const uint32_t device = read_id(object, "device_id", arena);
    const uint32_t mask = read_id(object, "device_mask", arena);
    if (mask && !device)
        json_fail(object, "device_mask", "needs a device_id");
    if (device && (!rule->when.vendor || rule->when.vendor == VENDOR_APPLE))
        json_fail(object, "device_id", "needs a vendor_id, other than Apple's, whose IDs vary");
    rule->device_mask = device && !mask ? UINT32_MAX : mask;
    rule->when.device = device & rule->device_mask;

    const struct json range = json_member(object, "driver_version", JSON_OBJECT);
    JSON_ALLOW_KEYS(&range, "from", "below");
    rule->from = read_bound(&range, "from", arena);
    rule->below = read_bound(&range, "below", arena);
    if (range.node && (rule->below ? rule->below <= rule->from : !rule->from))
        json_fail(&range, NULL, "expected from, below, or a from that is earlier than below");
    /* A release's previews may or may not have what it changed, so they get the safer answer. */
    if (rule->grade < GRADE_OPEN)
        rule->from = version_first_preview(rule->from);
    else
        rule->below = version_first_preview(rule->below);
}

static void read_architectures(const struct json *object, const struct architecture_list *known,
                               struct rule *rule, struct arena *arena)
{
    const struct json ids = json_member(object, "architectures", JSON_ARRAY);
    for (struct json item = {0}; json_next(&ids, &item, JSON_STRING);) {
        const char *id = read_text(&item, NULL, arena);
        size_t i = 0;
        while (i < known->count && strcmp(known->architectures[i].id, id) != 0)
            i++;
        if (i == known->count)
            json_fail(&item, NULL, "'%s' " RULE_NO_ARCHITECTURE, id);
        else
            rule->architectures |= known->architectures[i].bit;
        name_list_add(&rule->architecture_ids, id, arena);
    }
    /* An empty list would otherwise widen its rule to every adapter. */
    if (!rule->architectures && (ids.node || rule->grade == GRADE_LIKELY))
        json_fail(object, "architectures", "expected at least one");
}

/* A name is that of a trait or of an advice, never both, so either list may hold either. */
static void read_subjects(const struct json *object, const char *key, struct rule *rule,
                          struct arena *arena)
{
    const struct json names = json_member(object, key, JSON_ARRAY);
    for (struct json item = {0}; json_next(&names, &item, JSON_STRING);) {
        const char *name = read_text(&item, NULL, arena);
        const struct trait_declaration *trait = catalogue_trait(name);
        if (advice_named(name))
            name_list_add(&rule->advice, name, arena);
        else if (trait && trait->better == BETTER_HOLDS)
            name_list_add(&rule->traits, name, arena);
        else
            json_fail(object, key, "'%s' " RULE_NO_SUBJECT, name);
    }
}

static void read_status(const struct json *object, struct rule *rule, struct arena *arena)
{
    JSON_ALLOW_KEYS(object, "id", "architectures", "when", "advice", "traits", "status", "reason",
                    "source");
    json_required(object, "status", JSON_STRING);
    json_required(object, "when", JSON_OBJECT);
    const char *status = read_text(object, "status", arena);
    const int grade = MAXIMUM(name_index(statuses, ARRAY_LENGTH(statuses), status),
                              name_index(answers, ARRAY_LENGTH(answers), status));
    if (grade < 0)
        json_fail(object, "status",
                  "expected yes, no or unknown, or holds, violated or inconclusive");
    rule->grade = grade < 0 ? GRADE_WITHHELD : (enum grade)grade;
    if (rule->kind == RULE_ADVISORY && rule->grade != GRADE_NO)
        json_fail(object, "status", "a built-in rule can only say violated");
}

static void read_outlook(const struct json *object, struct rule *rule, struct arena *arena)
{
    JSON_ALLOW_KEYS(object, "id", "kind", "seen_under", "architectures", "when", "advice",
                    "outlook", "reason", "source");
    json_required(object, "kind", JSON_STRING);
    json_required(object, "seen_under", JSON_STRING);
    json_required(object, "outlook", JSON_STRING);
    rule->nature = natures[json_choice(object, "kind", natures, ARRAY_LENGTH(natures), 0)];
    rule->seen_under = read_text(object, "seen_under", arena);
    rule->grade = (enum grade)json_choice(object, "outlook", outlooks, ARRAY_LENGTH(outlooks),
                                          GRADE_UNLIKELY);
}

static void read_rule(const struct json *object, const struct architecture_list *architectures,
                      struct rule *rule, struct arena *arena)
{
    if (rule->kind == RULE_PUBLISHED)
        read_outlook(object, rule, arena);
    else
        read_status(object, rule, arena);
    json_required(object, "id", JSON_STRING);
    json_required(object, "reason", JSON_STRING);
    if (rule->kind != RULE_OVERRIDE)
        json_required(object, "source", JSON_STRING);
    rule->id = json_string(object, "id", arena);
    rule->reason = json_string(object, "reason", arena);
    rule->link = json_string(object, "source", arena);
    const struct json when = json_member(object, "when", JSON_OBJECT);
    read_conditions(&when, rule, arena);
    read_architectures(object, architectures, rule, arena);
    read_subjects(object, "advice", rule, arena);
    read_subjects(object, "traits", rule, arena);
    if (!rule->traits.count && !rule->advice.count)
        json_fail(object, "traits", "expected at least one trait or advice");
}

void rules_read(const struct json *root, enum rule_kind kind,
                const struct architecture_list *architectures, struct rule_list *list,
                struct arena *arena)
{
    const char *const format =
        kind == RULE_PUBLISHED ? "gputraits-evidence" : "gputraits-advisories";
    json_required(root, "format", JSON_STRING);
    json_choice(root, "format", &format, 1, 0);
    json_required(root, "format_version", JSON_NUMBER);
    if (json_uint32(root, "format_version") != RULES_FORMAT_VERSION)
        json_fail(root, "format_version", "this gputraits reads only %d", RULES_FORMAT_VERSION);
    const size_t first = list->count;
    const struct json rules =
        json_required(root, kind == RULE_PUBLISHED ? "entries" : "rules", JSON_ARRAY);
    for (struct json item = {0}; json_next(&rules, &item, JSON_OBJECT);) {
        if (item.index == RULES_MAX)
            json_fail(&rules, NULL, "more than %d rules", RULES_MAX);
        struct rule rule = {.kind = kind};
        read_rule(&item, architectures, &rule, arena);
        for (size_t i = first; json_ok(root) && i < list->count; i++)
            if (strcmp(list->rules[i].id, rule.id) == 0)
                json_fail(&item, "id", "an earlier rule has it too");
        list->rules = arena_grow(arena, list->rules, list->count, sizeof rule);
        list->rules[list->count++] = rule;
    }
}

static void write_text(struct json_writer *writer, const char *key, const char *text)
{
    json_write_string(writer, key, *text ? text : NULL);
}

void rule_write(struct json_writer *writer, const struct rule *rule)
{
    struct arena arena = {0};
    const struct key *when = &rule->when;
    json_write_string(writer, "id", rule->id);
    json_write_string(writer, "kind", rule->nature);
    json_write_string(writer, "seen_under", rule->seen_under);
    if (rule->architectures)
        json_write_strings(writer, "architectures", rule->architecture_ids.names,
                           rule->architecture_ids.count);
    json_begin_object(writer, "when");
    write_text(writer, "api", when->api);
    write_text(writer, "driver", when->driver);
    if (when->vendor)
        json_write_string(writer, "vendor_id", arena_format(&arena, "0x%x", when->vendor));
    if (rule->device_mask) {
        json_write_string(writer, "device_id", arena_format(&arena, "0x%x", when->device));
        json_write_string(writer, "device_mask", arena_format(&arena, "0x%x", rule->device_mask));
    }
    write_text(writer, "name", when->name);
    write_text(writer, "os", when->os);
    if (rule->from || rule->below) {
        json_begin_object(writer, "driver_version");
        json_write_string(writer, "from", rule->from ? version_format(rule->from, &arena) : NULL);
        json_write_string(writer, "below",
                          rule->below ? version_format(rule->below, &arena) : NULL);
        json_end_object(writer);
    }
    json_end_object(writer);
    if (rule->advice.count)
        json_write_strings(writer, "advice", rule->advice.names, rule->advice.count);
    if (rule->kind != RULE_PUBLISHED)
        json_write_strings(writer, "traits", rule->traits.names, rule->traits.count);
    json_write_string(writer, "status", statuses[rule->grade]);
    json_write_string(writer, "outlook", outlooks[rule->grade]);
    json_write_string(writer, "reason", rule->reason);
    json_write_string(writer, "source", rule->link);
    arena_finish(&arena);
}
