/* Overrides, and the answers and tables that they lead to. */
#include "ask.h"
#include "fuzz.h"

#include "advice/knowledge.h"
#include "report/names.h"

static void write_overrides(struct json_writer *writer, const struct rule *rules, size_t count)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "format", "gputraits-advisories");
    json_write_integer(writer, "format_version", RULES_FORMAT_VERSION);
    json_begin_array(writer, "rules");
    for (size_t i = 0; i < count; i++) {
        json_begin_object(writer, NULL);
        rule_write(writer, &rules[i]);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_end_object(writer);
}

/* Adds them again, from the text that they are written as, and compares the copies. */
static void write_and_read(struct knowledge *knowledge, size_t first)
{
    const size_t count = knowledge->rules.count - first;
    for (size_t i = first; i < first + count; i++)
        if (knowledge->rules.rules[i].device_mask && !knowledge->rules.rules[i].when.device)
            return; /* A mask left nothing of the ID, and a file cannot name the ID zero. */
    struct json_writer writer = {0};
    write_overrides(&writer, knowledge->rules.rules + first, count);
    struct error error;
    EXPECT(knowledge_add_overrides(knowledge, writer.text, writer.length, &error), error.message);
    EXPECT(knowledge->rules.count == first + 2 * count, writer.text);
    for (size_t i = first; i < first + count; i++) {
        const struct rule *one = &knowledge->rules.rules[i], *other = one + count;
        EXPECT(key_compare(&one->when, &other->when) == 0 && one->grade == other->grade &&
                   one->device_mask == other->device_mask && one->from == other->from &&
                   one->below == other->below && one->architectures == other->architectures &&
                   one->advice.count == other->advice.count,
               writer.text);
        for (size_t j = 0; j < one->traits.count; j++)
            EXPECT(name_index(other->traits.names, other->traits.count, one->traits.names[j]) >= 0,
                   writer.text);
    }
    json_writer_finish(&writer);
}

/* Asks about the adapter that a rule names. */
static void apply(struct knowledge *knowledge, const struct rule *rule)
{
    const struct identity identity = {
        .api = rule->when.api,
        .name = rule->when.name,
        .vendor_id = {rule->when.vendor != 0, rule->when.vendor},
        .device_id = {rule->when.device != 0, rule->when.device},
        .driver_name = rule->when.driver,
        .driver_version = rule->from ? version_format(rule->from, &knowledge->arena) : NULL,
    };
    knowledge_arrange(knowledge);
    ask_everything(knowledge, &identity);
    print_tables(knowledge);
}

void fuzz_one(const char *text, size_t length)
{
    struct knowledge knowledge;
    knowledge_start(&knowledge, &(struct identity){.api = "vulkan", .name = "llvmpipe"});
    const size_t first = knowledge.rules.count;
    struct error error = {0};
    if (accepted(knowledge_add_overrides(&knowledge, text, length, &error), &error)) {
        const size_t count = knowledge.rules.count - first;
        write_and_read(&knowledge, first);
        if (count)
            apply(&knowledge, &knowledge.rules.rules[first + length % count]);
    }
    knowledge_finish(&knowledge);
}
