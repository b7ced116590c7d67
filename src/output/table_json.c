#include "output/table_output.h"

#include "advice/table.h"

static void write_text(struct json_writer *writer, const char *key, const char *text)
{
    json_write_string(writer, key, *text ? text : NULL);
}

static void write_id(struct json_writer *writer, const char *key, uint32_t id)
{
    if (id)
        json_write_integer(writer, key, id);
}

static void write_advice_names(struct json_writer *writer, const char *key,
                               const struct knowledge *knowledge, unsigned bits)
{
    json_begin_array(writer, key);
    for (size_t i = 0; i < knowledge->question_count; i++)
        if (bits >> i & 1)
            json_write_string(writer, NULL, knowledge->questions[i].name);
    json_end_array(writer);
}

static void write_answers(struct json_writer *writer, const struct knowledge *knowledge,
                          const struct step *step)
{
    write_advice_names(writer, "yes", knowledge, step->yes[0]);
    write_advice_names(writer, "no", knowledge, step->no[0]);
}

/* The steps, as an identity that has its driver and OS sees them. */
static void write_versions(struct json_writer *writer, const struct knowledge *knowledge,
                           const struct device *device, struct arena *arena)
{
    const struct step_list list = table_steps(knowledge, device, false, arena);
    json_begin_object(writer, "without_version");
    write_answers(writer, knowledge, &list.steps[0]);
    json_end_object(writer);
    json_begin_array(writer, "versions");
    const struct step *last = NULL;
    for (size_t i = list.count > 1 && list.steps[1].from == 1; i < list.count; i++) {
        const struct step *step = &list.steps[i];
        if (last && last->yes[0] == step->yes[0] && last->no[0] == step->no[0])
            continue;
        json_begin_object(writer, NULL);
        if (last)
            json_write_string(writer, step->from % 2 ? "from" : "after",
                              version_format(step->from, arena));
        write_answers(writer, knowledge, step);
        json_end_object(writer);
        last = step;
    }
    json_end_array(writer);
}

static void write_release(struct json_writer *writer, const struct knowledge *knowledge,
                          const struct device *device, const struct release *release,
                          struct arena *arena)
{
    const struct version *version = &release->version;
    json_begin_object(writer, NULL);
    json_write_string(writer, "driver_version",
                      version->order ? version_format(version->order, arena) : version->text);
    if (version->os_order)
        json_write_string(writer, "os_version", version_format(version->os_order, arena));
    uint64_t runs[SOURCE_NONE] = {0};
    for (size_t i = 0; i < release->record_count; i++)
        runs[release->records[i].source] += release->records[i].runs;
    json_begin_object(writer, "runs");
    for (size_t i = 0; i < SOURCE_NONE; i++)
        if (runs[i])
            json_write_integer(writer, source_names[i], runs[i]);
    json_end_object(writer);
    const struct step step = table_step(knowledge, device, false, version, 1);
    write_answers(writer, knowledge, &step);
    json_end_object(writer);
}

static void write_device(struct json_writer *writer, const struct knowledge *knowledge,
                         const struct device *device)
{
    struct arena arena = {0};
    const struct key *key = &device->key;
    json_begin_object(writer, NULL);
    write_text(writer, "api", key->api);
    write_text(writer, "name", key->name);
    write_id(writer, "vendor_id", key->vendor);
    write_id(writer, "device_id", key->device);
    write_id(writer, "driver_id", key->driver_id);
    write_text(writer, "driver_name", key->driver);
    write_text(writer, "os", key->os);
    write_versions(writer, knowledge, device, &arena);
    json_begin_array(writer, "measured");
    for (size_t i = 0; i < device->release_count; i++)
        write_release(writer, knowledge, device, &device->releases[i], &arena);
    json_end_array(writer);
    json_end_object(writer);
    arena_finish(&arena);
}

static void write_rules(struct json_writer *writer, const char *key, const struct rule_list *list,
                        bool overrides)
{
    json_begin_array(writer, key);
    for (size_t i = 0; i < list->count; i++) {
        if (list->rules[i].is_override != overrides)
            continue;
        json_begin_object(writer, NULL);
        rule_write(writer, &list->rules[i]);
        json_end_object(writer);
    }
    json_end_array(writer);
}

void output_table_json(FILE *stream, const struct knowledge *knowledge)
{
    struct json_writer writer = {.indented_depth = 4};
    json_begin_object(&writer, NULL);
    json_write_string(&writer, "format", "gputraits-table");
    json_write_integer(&writer, "format_version", 1);
    json_begin_object(&writer, "advice");
    for (size_t i = 0; i < knowledge->question_count; i++) {
        const struct question *question = &knowledge->questions[i];
        const char *needs[KNOWLEDGE_MAX_TRAITS];
        json_begin_object(&writer, question->name);
        json_write_string(&writer, "question", question->advice->question);
        json_write_string(&writer, "covers", question->advice->covers);
        json_write_strings(&writer, "needs", needs,
                           knowledge_trait_names(knowledge, question->needs, needs));
        json_end_object(&writer);
    }
    json_end_object(&writer);
    write_rules(&writer, "overrides", &knowledge->rules, true);
    write_rules(&writer, "rules", &knowledge->rules, false);
    json_begin_array(&writer, "devices");
    for (size_t i = 0; i < knowledge->device_count; i++)
        write_device(&writer, knowledge, &knowledge->devices[i]);
    json_end_array(&writer);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}
