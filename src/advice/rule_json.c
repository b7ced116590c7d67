#include "advice/rule.h"

#include "advice/typed.h"
#include "advice/version.h"
#include "probes/catalogue.h"
#include "report/names.h"
#include "report/report_json.h"

#include <stdlib.h>
#include <string.h>

static const char *const statuses[] = {
    [ANSWER_UNKNOWN] = "inconclusive",
    [ANSWER_NO] = "violated",
    [ANSWER_YES] = "holds",
};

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
    json_required(object, "api", JSON_STRING);
    rule->when = (struct key){.api = read_name(object, "api", typed_api, typed_api_choices, arena)};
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
    if (rule->answer != ANSWER_YES)
        rule->from = version_first_preview(rule->from);
    else
        rule->below = version_first_preview(rule->below);
}

static void read_rule(const struct json *object, struct rule *rule, struct arena *arena)
{
    JSON_ALLOW_KEYS(object, "id", "when", "traits", "status", "reason", "source");
    json_required(object, "id", JSON_STRING);
    json_required(object, "status", JSON_STRING);
    json_required(object, "reason", JSON_STRING);
    rule->id = json_string(object, "id", arena);
    rule->reason = json_string(object, "reason", arena);
    rule->link = json_string(object, "source", arena);
    const int answer =
        name_index(statuses, ARRAY_LENGTH(statuses), read_text(object, "status", arena));
    if (answer < 0)
        json_fail(object, "status", "expected violated, inconclusive or holds");
    rule->answer = answer < 0 ? ANSWER_UNKNOWN : (enum answer)answer;
    if (!rule->is_override && (rule->answer != ANSWER_NO || !rule->link))
        json_fail(object, NULL, "a built-in rule needs the status violated, and a source");
    const struct json when = json_required(object, "when", JSON_OBJECT);
    read_conditions(&when, rule, arena);

    const struct json traits = json_required(object, "traits", JSON_ARRAY);
    name_list_read(&traits, &rule->traits, arena);
    if (!rule->traits.count)
        json_fail(object, "traits", "expected at least one trait");
    for (size_t i = 0; i < rule->traits.count; i++) {
        rule->traits.names[i] = key_fold(typed_text(rule->traits.names[i], arena), arena);
        const struct trait_declaration *trait = catalogue_trait(rule->traits.names[i]);
        if (!trait || trait->better != BETTER_HOLDS)
            json_fail(object, "traits",
                      "'%s' is not a trait that holds or is violated; 'gputraits traits' lists "
                      "them, and those that each advice needs",
                      rule->traits.names[i]);
    }
}

bool rules_parse(const char *text, size_t length, bool are_overrides, struct rule_list *list,
                 struct arena *arena, struct error *error)
{
    static const char *const formats[] = {"gputraits-advisories"};
    cJSON *document = json_parse(text, length, error);
    if (!document)
        return false;
    const struct json root = json_root(document, JSON_OBJECT, error);
    json_required(&root, "format", JSON_STRING);
    json_choice(&root, "format", formats, ARRAY_LENGTH(formats), 0);
    json_required(&root, "format_version", JSON_NUMBER);
    if (json_uint32(&root, "format_version") != RULES_FORMAT_VERSION)
        json_fail(&root, "format_version", "this gputraits reads only %d", RULES_FORMAT_VERSION);
    const size_t first = list->count;
    const struct json rules = json_required(&root, "rules", JSON_ARRAY);
    for (struct json item = {0}; json_next(&rules, &item, JSON_OBJECT);) {
        if (item.index == RULES_MAX)
            json_fail(&rules, NULL, "more than %d rules", RULES_MAX);
        struct rule rule = {.is_override = are_overrides};
        read_rule(&item, &rule, arena);
        for (size_t i = first; json_ok(&root) && i < list->count; i++)
            if (strcmp(list->rules[i].id, rule.id) == 0)
                json_fail(&item, "id", "an earlier rule has it too");
        list->rules = arena_grow(arena, list->rules, list->count, sizeof rule);
        list->rules[list->count++] = rule;
    }
    cJSON_Delete(document);
    return error->code == ERROR_NONE;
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
    json_write_strings(writer, "traits", rule->traits.names, rule->traits.count);
    json_write_string(writer, "status", statuses[rule->answer]);
    json_write_string(writer, "reason", rule->reason);
    json_write_string(writer, "source", rule->link);
    arena_finish(&arena);
}
