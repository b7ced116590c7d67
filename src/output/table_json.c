#include "output/table_output.h"

#include "advice/table.h"
#include "files/json_print.h"

static void write_text(struct json_writer *writer, const char *key, const char *text)
{
    json_write_string(writer, key, *text ? text : NULL);
}

static void write_id(struct json_writer *writer, const char *key, uint32_t id)
{
    if (id)
        json_write_integer(writer, key, id);
}

static void write_answers(struct json_writer *writer, const struct knowledge *knowledge,
                          grade_set grades)
{
    static const enum grade listed[] = {GRADE_YES, GRADE_NO, GRADE_LIKELY, GRADE_UNLIKELY};
    for (size_t list = 0; list < ARRAY_LENGTH(listed); list++) {
        const char *outlook = grade_outlook(listed[list]);
        json_begin_array(writer, outlook ? outlook : answer_names[grade_answer(listed[list])]);
        for (size_t i = 0; i < knowledge->question_count; i++)
            if (grade_in(grades, i) == listed[list])
                json_write_string(writer, NULL, knowledge->questions[i].name);
        json_end_array(writer);
    }
}

/* The steps, as an identity that has its driver and OS sees them. */
static void write_versions(struct json_writer *writer, const struct knowledge *knowledge,
                           const struct device *device, struct arena *arena)
{
    const struct step_list list = table_steps(knowledge, device, false, NULL, arena);
    json_begin_object(writer, "without_version");
    write_answers(writer, knowledge, list.steps[0].grades[0]);
    json_end_object(writer);
    json_begin_array(writer, "versions");
    const struct step *last = NULL;
    for (size_t i = list.count > 1 && list.steps[1].from == 1; i < list.count; i++) {
        const struct step *step = &list.steps[i];
        if (last && last->grades[0] == step->grades[0])
            continue;
        json_begin_object(writer, NULL);
        if (last)
            json_write_string(writer, step->from % 2 ? "from" : "after",
                              version_format(step->from, arena));
        write_answers(writer, knowledge, step->grades[0]);
        json_end_object(writer);
        last = step;
    }
    json_end_array(writer);
}

static void write_release(struct json_writer *writer, const struct candidate *candidate,
                          const struct release *release, struct arena *arena)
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
    write_answers(writer, candidate->knowledge, table_grades(candidate, version));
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
    write_text(writer, "runtime", key->runtime);
    const struct candidate candidate =
        candidate_of(knowledge, device, 0, ADAPTER_TYPE_UNKNOWN, &arena);
    json_write_string(writer, "architecture",
                      candidate.architecture ? candidate.architecture->id : NULL);
    json_write_boolean(writer, "vouched", device->vouched);
    write_versions(writer, knowledge, device, &arena);
    json_begin_array(writer, "measured");
    for (size_t i = 0; i < device->release_count; i++)
        write_release(writer, &candidate, &device->releases[i], &arena);
    json_end_array(writer);
    json_end_object(writer);
    arena_finish(&arena);
}

static void write_devices(struct json_writer *writer, const char *key,
                          const struct knowledge *knowledge, bool under_runtime)
{
    json_begin_array(writer, key);
    for (size_t i = 0; i < knowledge->devices.count; i++) {
        const struct device *device = &knowledge->devices.devices[i];
        if (under_runtime == (*device->key.runtime != '\0'))
            write_device(writer, knowledge, device);
    }
    json_end_array(writer);
}

static void write_rules(struct json_writer *writer, const char *key,
                        const struct knowledge *knowledge, enum rule_kind kind)
{
    json_begin_array(writer, key);
    for (enum grade grade = GRADE_NO; grade <= GRADE_YES; grade++)
        for (size_t i = 0; i < knowledge->rules.count; i++) {
            const struct rule *rule = &knowledge->rules.rules[i];
            if (rule->kind != kind || rule->grade != grade)
                continue;
            json_begin_object(writer, NULL);
            rule_write(writer, rule);
            json_end_object(writer);
        }
    json_end_array(writer);
}

static void write_architectures(struct json_writer *writer, const struct architecture_list *list)
{
    json_begin_array(writer, "architectures");
    for (size_t i = 0; i < list->count; i++) {
        json_begin_object(writer, NULL);
        architecture_write(writer, &list->architectures[i]);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_families(struct json_writer *writer, const struct knowledge *knowledge)
{
    struct arena arena = {0};
    struct key *keys;
    const size_t count = table_families(knowledge, &keys, &arena);
    json_begin_array(writer, "families");
    for (size_t i = 0; i < count; i++) {
        json_begin_object(writer, NULL);
        write_text(writer, "api", keys[i].api);
        write_id(writer, "vendor_id", keys[i].vendor);
        write_text(writer, "driver_name", keys[i].driver);
        write_answers(writer, knowledge, table_family_grades(knowledge, &keys[i]));
        json_end_object(writer);
    }
    json_end_array(writer);
    arena_finish(&arena);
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
        const char *needs[MAX_NEEDED_TRAITS];
        json_begin_object(&writer, question->name);
        json_write_string(&writer, "question", question->advice->question);
        json_write_string(&writer, "covers", question->advice->covers);
        json_write_strings(&writer, "needs", needs,
                           knowledge_trait_names(knowledge, question->needs, needs));
        json_write_strings(&writer, "wgsl_needs", needs,
                           knowledge_trait_names(knowledge, question->wgsl_needs, needs));
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_begin_array(&writer, "accepted");
    for (enum basis basis = BASIS_VERSION; basis <= BASIS_PUBLISHED; basis++)
        if (knowledge->accept.bases[basis])
            json_write_string(&writer, NULL, basis_names[basis]);
    json_end_array(&writer);
    write_rules(&writer, "overrides", knowledge, RULE_OVERRIDE);
    write_rules(&writer, "rules", knowledge, RULE_ADVISORY);
    write_rules(&writer, "evidence", knowledge, RULE_PUBLISHED);
    write_architectures(&writer, &knowledge->architectures);
    write_families(&writer, knowledge);
    /* Apart, so that a reader who knows nothing of runtimes does not take them for direct Vulkan.
     */
    write_devices(&writer, "devices", knowledge, false);
    write_devices(&writer, "runtime_devices", knowledge, true);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}
