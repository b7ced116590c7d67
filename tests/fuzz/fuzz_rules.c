/* Advisories and overrides, and the answers and tables that they lead to. */
#include "ask.h"
#include "fuzz.h"

#include "advice/knowledge.h"
#include "report/names.h"

static void write_rules(struct json_writer *writer, const struct rule_list *list)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "format", "gputraits-advisories");
    json_write_integer(writer, "format_version", RULES_FORMAT_VERSION);
    json_begin_array(writer, "rules");
    for (size_t i = 0; i < list->count; i++) {
        json_begin_object(writer, NULL);
        rule_write(writer, &list->rules[i]);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_end_object(writer);
}

static void write_and_read(const struct rule_list *list, struct arena *arena)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->rules[i].device_mask && !list->rules[i].when.device)
            return; /* A mask left nothing of the ID, and a file cannot name the ID zero. */
    struct json_writer writer = {0};
    write_rules(&writer, list);
    struct rule_list copy = {0};
    struct error error;
    EXPECT(rules_parse(writer.text, writer.length, true, &copy, arena, &error), error.message);
    EXPECT(copy.count == list->count, writer.text);
    for (size_t i = 0; i < copy.count; i++) {
        const struct rule *one = &list->rules[i], *other = &copy.rules[i];
        EXPECT(key_compare(&one->when, &other->when) == 0 && one->answer == other->answer &&
                   one->device_mask == other->device_mask && one->from == other->from &&
                   one->below == other->below,
               writer.text);
        for (size_t j = 0; j < one->traits.count; j++)
            EXPECT(name_index(other->traits.names, other->traits.count, one->traits.names[j]) >= 0,
                   writer.text);
    }
    json_writer_finish(&writer);
}

/* Asks about the adapter that a rule names, with these rules in place of the built-in ones. */
static void apply(const struct rule_list *list, const struct rule *rule, struct arena *arena)
{
    const struct identity identity = {
        .api = rule->when.api,
        .name = rule->when.name,
        .vendor_id = {rule->when.vendor != 0, rule->when.vendor},
        .device_id = {rule->when.device != 0, rule->when.device},
        .driver_name = rule->when.driver,
        .driver_version = rule->from ? version_format(rule->from, arena) : NULL,
    };
    struct knowledge knowledge;
    knowledge_start(&knowledge, &identity);
    knowledge.rules = *list;
    knowledge_arrange(&knowledge);
    ask_everything(&knowledge, &identity);
    print_tables(&knowledge);
    knowledge_finish(&knowledge);
}

void fuzz_one(const char *text, size_t length)
{
    struct arena arena = {0};
    struct rule_list advisories = {0}, overrides = {0};
    struct error error = {0};
    if (accepted(rules_parse(text, length, true, &overrides, &arena, &error), &error)) {
        write_and_read(&overrides, &arena);
        if (overrides.count)
            apply(&overrides, &overrides.rules[length % overrides.count], &arena);
        if (accepted(rules_parse(text, length, false, &advisories, &arena, &error), &error))
            for (size_t i = 0; i < advisories.count; i++)
                EXPECT(advisories.rules[i].answer == ANSWER_NO, advisories.rules[i].id);
    }
    arena_finish(&arena);
}
